package jdk.internal.misc;

import java.util.Hashtable;
import jdk.internal.cortado.Threads;

final class Signal$Patch {
    private static Hashtable<Signal, Signal.Handler> handlers = new Hashtable<>();
    private static Hashtable<Integer, Signal> signals = new Hashtable<>();

    private static Thread dispatcher;

    static {
        // A program's own handler must replace the JDK's, not be replaced when a hook is added later.
        Shutdown$Patch.handleTermination();
    }

    /** The caller holds this class's lock. */
    private static long handle0(int signal, long handler) {
        if (dispatcher == null) {
            dispatcher = Threads.startDaemon("Signal Dispatcher", () -> serve());
        }
        return setHandler(signal, handler);
    }

    private static void serve() {
        while (true) {
            int signal = next();
            // The handler is recorded under this lock, just after the signal starts to be caught.
            synchronized (Signal.class) {
                try {
                    dispatch(signal);
                } catch (OutOfMemoryError noThread) {
                    // The signal is lost, as on HotSpot, but the next may fare better.
                }
            }
        }
    }

    private static native void dispatch(int signal);

    private static native long setHandler(int signal, long handler);

    private static native int next();
}
