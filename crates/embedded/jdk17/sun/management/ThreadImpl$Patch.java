package sun.management;

import java.lang.management.ThreadInfo$Patch;
import jdk.internal.cortado.Inspection;
import jdk.internal.cortado.Threads;

/** The locks that a thread holds, the time that it waited and what it allocated are not recorded. */
class ThreadImpl$Patch {
    private static Thread[] getThreads() {
        return Threads.all();
    }

    private static void getThreadInfo1(long[] ids, int depth, ThreadInfo$Patch[] infos) {
        for (int i = 0; i < ids.length; i++) {
            infos[i] = ThreadStates.describe(ThreadStates.find(ids[i]), depth < 0 ? Integer.MAX_VALUE : depth);
        }
    }

    private static ThreadInfo$Patch[] dumpThreads0(long[] ids, boolean monitors, boolean synchronizers, int depth) {
        if (ids == null) {
            return ThreadStates.describeAll(depth);
        }
        ThreadInfo$Patch[] infos = new ThreadInfo$Patch[ids.length];
        getThreadInfo1(ids, depth, infos);
        return infos;
    }

    private static long getThreadTotalCpuTime0(long id) {
        return ThreadStates.time(id, false);
    }

    private static long getThreadUserCpuTime0(long id) {
        return ThreadStates.time(id, true);
    }

    private static void getThreadTotalCpuTime1(long[] ids, long[] times) {
        for (int i = 0; i < ids.length; i++) {
            times[i] = ThreadStates.time(ids[i], false);
        }
    }

    private static void getThreadUserCpuTime1(long[] ids, long[] times) {
        for (int i = 0; i < ids.length; i++) {
            times[i] = ThreadStates.time(ids[i], true);
        }
    }

    /** The kernel measures it anyway. */
    private static void setThreadCpuTimeEnabled0(boolean isEnabled) {}

    private static void resetPeakThreadCount0() {
        Inspection.mostThreads(true);
    }

    public long[] findMonitorDeadlockedThreads() {
        return ThreadStates.deadlocked(false);
    }

    public long[] findDeadlockedThreads() {
        return ThreadStates.deadlocked(true);
    }

    public void setThreadContentionMonitoringEnabled(boolean isEnabled) {
        throw new UnsupportedOperationException("Thread contention monitoring is not supported");
    }

    protected long getTotalThreadAllocatedBytes() {
        throw noAllocationCounts();
    }

    protected long getCurrentThreadAllocatedBytes() {
        throw noAllocationCounts();
    }

    protected long getThreadAllocatedBytes(long id) {
        throw noAllocationCounts();
    }

    protected long[] getThreadAllocatedBytes(long[] ids) {
        throw noAllocationCounts();
    }

    protected void setThreadAllocatedMemoryEnabled(boolean isEnabled) {
        throw noAllocationCounts();
    }

    private static RuntimeException noAllocationCounts() {
        return new UnsupportedOperationException("Thread allocated memory measurement is not supported.");
    }
}
