package java.lang;

import jdk.internal.misc.VM;

public class Shutdown$Patch {
    private static Runnable[] hooks;
    private static int currentRunningHook;
    private static Object lock;

    /** Until there is a hook, a signal can simply end the process, and needs no thread. */
    static void add(int slot, boolean allowedDuringShutdown, Runnable hook) {
        synchronized (lock) {
            if (currentRunningHook >= (allowedDuringShutdown ? slot : 0) || VM.isShutdown()) {
                throw new IllegalStateException("Shutdown in progress");
            }
            if (hooks[slot] != null) {
                throw new InternalError("Shutdown hook at slot " + slot + " already registered");
            }
            hooks[slot] = hook;
        }
        handleTermination();
    }

    /** Makes SIGHUP, SIGINT and SIGTERM run the hooks, unless that was done before. */
    public static void handleTermination() {
        Terminator.setup();
    }

    public static void runAllHooks() {
        Shutdown.shutdown();
    }

    public static void haltNow(int status) {
        Shutdown.halt0(status);
    }

    static void beforeHalt() {}
}
