package java.lang.ref;

import jdk.internal.access.JavaLangRefAccess;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Threads;
import jdk.internal.ref.Cleaner;

/** The reference handler. The collector starts its thread when it first has a reference to hand over. */
public final class PendingReferences implements JavaLangRefAccess {
    /** Waits here are a courtesy, and the waiter may hold a lock that the awaited thread needs. */
    static final long PATIENCE_NANOS = 500_000_000;

    /** Whether the handler has taken references that it has not yet enqueued. This class's lock guards it. */
    private static boolean busy;

    public static void serve() {
        Memory.useReserve(true);
        Threads.attachDaemon("Reference Handler");
        while (true) {
            await();
            Reference<?> next;
            synchronized (PendingReferences.class) {
                busy = true;
                next = take();
            }
            while (next != null) {
                Reference<?> reference = next;
                next = Reference$Patch.unlinkPending(reference);
                deliver(reference);
            }
            synchronized (PendingReferences.class) {
                busy = false;
                PendingReferences.class.notifyAll();
            }
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static void deliver(Reference<?> reference) {
        if (reference instanceof Cleaner cleaner) {
            cleaner.clean();
            return;
        }
        ReferenceQueue queue = reference.queue;
        // A collection may have come between the two stores of its constructor.
        if (queue == null) {
            return;
        }
        try {
            Runnable hook = ReferenceQueue$Patch.of(queue).beforeEnqueue;
            if (hook != null) {
                hook.run();
            }
        } catch (OutOfMemoryError noThread) {
            // The next reference tries again.
        }
        queue.enqueue(reference);
    }

    /** Waits for what the collector has found to be enqueued, and returns whether there was any. */
    public static synchronized boolean awaitProcessed() {
        boolean waited = false;
        while (busy || exist()) {
            waited = true;
            if (!Threads.await(PendingReferences.class, PATIENCE_NANOS, false)) {
                break;
            }
        }
        return waited;
    }

    public boolean waitForReferenceProcessing() {
        return awaitProcessed();
    }

    public void runFinalization() {
        Finalizer$Patch.runFinalization();
    }

    private static native boolean exist();

    private static native void await();

    /** They are linked through {@code discovered}. */
    private static native Reference<?> take();
}
