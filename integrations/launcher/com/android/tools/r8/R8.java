package com.android.tools.r8;

import cortado.launcher.Launcher;

/** Runs {@code cortado r8}. */
public final class R8 {
    private R8() {}

    public static void main(String[] arguments) {
        Launcher.run("r8", arguments);
    }
}
