package java.lang.ref;

import jdk.internal.access.JavaLangAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.Threads;

/** The finalizer thread starts when there is first something to finalize. */
public final class Finalizer$Patch {
    private static ReferenceQueue<Object> queue = new ReferenceQueue<>();
    private static Object lock = new Object();

    /** The objects that were found dead and whose finalizers have not returned. The lock guards it. */
    private static int unfinished;
    private static Thread thread;

    static {
        ReferenceQueue$Patch.of(queue).beforeEnqueue = () -> {
            count(1);
            if (thread == null) {
                thread = Threads.startDaemon("Finalizer", () -> serve());
            }
        };
    }

    private native void runFinalizer(JavaLangAccess access);

    public static void add(Object object) {
        Finalizer.register(object);
    }

    private static void count(int change) {
        synchronized (lock) {
            unfinished += change;
            lock.notifyAll();
        }
    }

    private static void finish(Reference<?> reference) {
        ((Finalizer$Patch) (Object) reference).runFinalizer(SharedSecrets.getJavaLangAccess());
        count(-1);
    }

    private static void serve() {
        while (true) {
            try {
                finish(queue.remove());
            } catch (InterruptedException ignored) {
                // A finalizer interrupted its own thread.
            }
        }
    }

    public static void runFinalization() {
        PendingReferences.awaitProcessed();
        synchronized (lock) {
            if (unfinished == 0) {
                return;
            }
        }
        // The usual thread may be stuck in a finalizer, and the caller's may hold locks.
        Thread second = Threads.startDaemon("Secondary finalizer", () -> {
            for (Reference<?> reference; (reference = queue.poll()) != null; ) {
                finish(reference);
            }
        });
        try {
            second.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        synchronized (lock) {
            while (unfinished != 0 && Threads.await(lock, PendingReferences.PATIENCE_NANOS, true)) {}
        }
    }
}
