package sun.nio.ch;

import java.io.IOException;
import jdk.internal.cortado.Posix;

final class NativeThread$Patch {
    private static void init() {}

    private static boolean supportPendingSignals0() {
        return false;
    }

    public static long current() {
        return Posix.currentThread();
    }

    public static void signal(long thread) throws IOException {
        Posix.check(Posix.interrupt(thread));
    }
}
