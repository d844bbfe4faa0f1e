package jdk.internal.ref;

import java.lang.ref.ReferenceQueue$Patch;
import java.util.ArrayList;
import jdk.internal.cortado.Threads;

/** Cleaners that have no thread yet. This list keeps their registered actions reachable, as a thread would. */
final class IdleCleaners {
    private static final ArrayList<Runnable> IDLE = new ArrayList<>();
    private static int started;

    private IdleCleaners() {}

    static synchronized void add(Runnable service, ReferenceQueue$Patch queue) {
        IDLE.add(service);
        queue.beforeEnqueue = () -> start(service, queue);
    }

    private static synchronized void start(Runnable service, ReferenceQueue$Patch queue) {
        Threads.startDaemon("Cleaner-" + started++, service);
        queue.beforeEnqueue = null;
        IDLE.remove(service);
    }
}
