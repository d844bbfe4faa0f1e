package com.android.tools.r8.retrace;

import cortado.launcher.Launcher;

/** Runs {@code cortado retrace}. */
public final class Retrace {
    private Retrace() {}

    public static void main(String[] arguments) {
        Launcher.run("retrace", arguments);
    }
}
