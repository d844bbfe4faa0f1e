package proguard.retrace;

import cortado.launcher.Launcher;

/** Runs {@code cortado retrace}. */
public final class ReTrace {
    private ReTrace() {}

    public static void main(String[] arguments) {
        Launcher.run("retrace", arguments);
    }
}
