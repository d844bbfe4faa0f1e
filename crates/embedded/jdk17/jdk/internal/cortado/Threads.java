package jdk.internal.cortado;

/** The life of threads, and the runtime's operations on them. A "peer" is the runtime's record of a thread. */
public final class Threads {
    /** As a number of nanoseconds. */
    public static final long FOREVER = -1;

    private static ThreadGroup systemGroup;
    // This class's lock guards the counts.
    /** The live threads that are not daemons. */
    private static int userThreads;
    static int liveThreads;
    static int mostThreads;
    static long startedThreads;

    private Threads() {}

    static void attachMain() {
        systemGroup = ThreadGroup$Patch.newRoot();
        Thread$Patch.attach(new ThreadGroup(systemGroup, "main"), "main", false);
    }

    /** Gives a Thread to a daemon that the runtime started. */
    public static void attachDaemon(String name) {
        Thread$Patch.attach(systemGroup, name, true);
    }

    public static Thread startDaemon(String name, Runnable task) {
        Thread thread = new Thread(systemGroup, task, name, 0, false);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static Thread[] all() {
        for (int room = 16; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = systemGroup.enumerate(threads);
            if (count < room) {
                return java.util.Arrays.copyOf(threads, count);
            }
        }
    }

    public static synchronized void count(boolean isDaemon, int change) {
        userThreads += isDaemon ? 0 : change;
        liveThreads += change;
        mostThreads = Math.max(mostThreads, liveThreads);
        startedThreads += Math.max(change, 0);
        if (userThreads == 0) {
            Threads.class.notifyAll();
        }
    }

    public static synchronized int daemonThreads() {
        return liveThreads - userThreads;
    }

    static synchronized void awaitUserThreads() {
        while (userThreads != 0) {
            await(Threads.class, FOREVER, false);
        }
    }

    /** Hands an exception to the current thread's handler. It throws nothing. */
    static void dispatch(Throwable uncaught) {
        Memory.useReserve(true);
        Thread thread = Thread.currentThread();
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, uncaught);
        } catch (Throwable second) {
            try {
                System.err.println("\nException: " + second.getClass().getName()
                        + " thrown from the UncaughtExceptionHandler in thread \"" + thread.getName() + "\"");
            } catch (Throwable third) {
                // Standard error is unusable, or start-up failed before it existed.
            }
        }
    }

    static void finishCurrent() {
        Thread thread = Thread.currentThread();
        if (thread != null) {
            Thread$Patch.finish(thread);
        }
    }

    public static long nanos(long millis) {
        return millis > Long.MAX_VALUE / 1_000_000 ? Long.MAX_VALUE : millis * 1_000_000;
    }

    /** Positive, and unique among live threads. */
    static native int currentId();

    /** Makes this the current thread's Thread, and returns the peer. */
    public static native long adopt(Thread thread);

    /** A peer for a thread that is about to start, or 0. */
    public static native long reserve(Thread thread);

    /** If this fails, the peer is given up. */
    public static native boolean start(long peer, long stackSize);

    /** As {@code Thread.threadStatus}. */
    public static native int status(long peer);

    /** Wakes the thread to look at its interrupt flag. */
    public static native void interrupt(long peer);

    public static native void unpark(long peer);

    public static native void park(long nanos);

    /** Returns early only if the interrupt flag is set. */
    public static native void sleep(long nanos);

    /** Waits on a monitor, and returns whether it was notified. It leaves the interrupt flag as it is. */
    public static native boolean await(Object monitor, long nanos, boolean interruptible);

    /** Lets this thread's stack grow by a margin, unless it has one already. */
    static native boolean borrowStack();

    static native void returnStack();
}
