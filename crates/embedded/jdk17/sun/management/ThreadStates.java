package sun.management;

import java.lang.management.ThreadInfo$Patch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.locks.AbstractOwnableSynchronizer$Patch;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.cortado.Inspection;
import jdk.internal.cortado.Threads;

/** What threads wait for. They run on while they are looked at, one after another. */
final class ThreadStates {
    /** One look at a thread. {@code stops} tells whether it has run and stopped again since an earlier one. */
    private record Wait(int status, Object lock, Thread owner, boolean isOfMonitor, long stops) {
        boolean isUnchangedFrom(Wait earlier) {
            return status == earlier.status && lock == earlier.lock && owner == earlier.owner && stops == earlier.stops;
        }
    }

    private ThreadStates() {}

    /** Null if no live thread has the id. 0 stands for the current one. */
    static Thread find(long id) {
        if (id == 0) {
            return Thread.currentThread();
        }
        for (Thread thread : Threads.all()) {
            if (thread.getId() == id) {
                return thread;
            }
        }
        return null;
    }

    private static long peerOf(Thread thread) {
        return thread == null ? 0 : Thread$Patch.peerOf(thread);
    }

    /** In nanoseconds, or -1 if the thread is not alive. */
    static long time(long id, boolean isUserOnly) {
        Thread thread = find(id);
        long peer = peerOf(thread);
        long time = peer == 0 ? -1 : Inspection.threadNanos(peer, isUserOnly);
        return peerOf(thread) == peer ? time : -1;
    }

    /** Null if the thread is not alive. */
    private static Wait look(Thread thread) {
        long peer = peerOf(thread);
        if (peer == 0) {
            return null;
        }
        long stops = Inspection.stops(peer, true) + Inspection.stops(peer, false);
        int status = Threads.status(peer);
        boolean isRunning = jdk.internal.misc.VM.toThreadState(status) == Thread.State.RUNNABLE;
        Object monitor = isRunning ? null : Inspection.awaitedMonitor(peer);
        Object lock = monitor != null || isRunning ? monitor : LockSupport.getBlocker(thread);
        Thread owner =
                monitor != null ? Inspection.ownerOfAwaitedMonitor(peer) : AbstractOwnableSynchronizer$Patch.ownerOf(lock);
        return peerOf(thread) == peer ? new Wait(status, lock, owner, monitor != null, stops) : null;
    }

    static ThreadInfo$Patch describe(Thread thread, int depth) {
        long peer = peerOf(thread);
        Wait wait = look(thread);
        if (wait == null || peer == 0) {
            return null;
        }
        StackTraceElement[] trace = depth == 0 ? new StackTraceElement[0] : thread.getStackTrace();
        return new ThreadInfo$Patch(thread, wait.status, wait.lock, wait.owner, Inspection.stops(peer, true), -1,
                Inspection.stops(peer, false), -1, Arrays.copyOf(trace, Math.min(depth, trace.length)));
    }

    static ThreadInfo$Patch[] describeAll(int depth) {
        ArrayList<ThreadInfo$Patch> infos = new ArrayList<>();
        for (Thread thread : Threads.all()) {
            ThreadInfo$Patch info = describe(thread, depth);
            if (info != null) {
                infos.add(info);
            }
        }
        return infos.toArray(new ThreadInfo$Patch[0]);
    }

    /** The ids of the threads on cycles of locks, or null if there are none. */
    static long[] deadlocked(boolean includesSynchronizers) {
        Thread[] threads = Threads.all();
        Map<Thread, Wait> waits = new IdentityHashMap<>();
        for (Thread thread : threads) {
            Wait wait = look(thread);
            boolean wantsLock = wait != null && wait.owner != null && (wait.isOfMonitor
                    ? jdk.internal.misc.VM.toThreadState(wait.status) == Thread.State.BLOCKED
                    : includesSynchronizers);
            if (wantsLock) {
                waits.put(thread, wait);
            }
        }
        // The waits that last through a second round all held at one moment.
        for (Thread thread : threads) {
            Wait again = waits.containsKey(thread) ? look(thread) : null;
            if (again == null || !again.isUnchangedFrom(waits.get(thread))) {
                waits.remove(thread);
            }
        }
        long[] ids = new long[waits.size()];
        int count = 0;
        for (Thread thread : threads) {
            if (isOnCycle(thread, waits)) {
                ids[count++] = thread.getId();
            }
        }
        return count == 0 ? null : Arrays.copyOf(ids, count);
    }

    private static boolean isOnCycle(Thread start, Map<Thread, Wait> waits) {
        Wait wait = waits.get(start);
        for (int steps = 0; wait != null && steps < waits.size(); steps++) {
            if (wait.owner == start) {
                return true;
            }
            wait = waits.get(wait.owner);
        }
        return false;
    }
}
