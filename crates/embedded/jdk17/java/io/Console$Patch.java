package java.io;

import jdk.internal.cortado.Posix;

final class Console$Patch {
    /** The console then takes its encoding from the system properties. */
    private static String encoding() {
        return null;
    }

    private static boolean echo(boolean on) throws IOException {
        return Posix.check(Posix.setEcho(0, on)) != 0;
    }

    // Some updates of the JDK call one of these, and some the other.
    private static boolean istty() {
        return Posix.isTerminal(0) && Posix.isTerminal(1);
    }

    private static int ttyStatus() {
        return (Posix.isTerminal(0) ? 1 : 0) | (Posix.isTerminal(1) ? 2 : 0) | (Posix.isTerminal(2) ? 4 : 0);
    }
}
