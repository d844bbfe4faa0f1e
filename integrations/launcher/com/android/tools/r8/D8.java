package com.android.tools.r8;

import cortado.launcher.Launcher;

/** Runs {@code cortado d8}. */
public final class D8 {
    private D8() {}

    public static void main(String[] arguments) {
        Launcher.run("d8", arguments);
    }
}
