package proguard;

import cortado.launcher.Launcher;

/** Runs {@code cortado proguard}. */
public final class ProGuard {
    private ProGuard() {}

    public static void main(String[] arguments) {
        Launcher.run("proguard", arguments);
    }
}
