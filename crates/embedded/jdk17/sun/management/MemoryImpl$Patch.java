package sun.management;

import com.sun.management.internal.GarbageCollectorExtImpl$Patch;
import java.lang.management.MemoryManagerMXBean$Patch;
import java.lang.management.MemoryPoolMXBean$Patch;
import java.lang.management.MemoryUsage$Patch;

/** The heap is one pool, which has two collectors. Nothing outside it is counted. */
class MemoryImpl$Patch {
    static final String MAJOR_COLLECTOR = "Major";

    static native MemoryPoolMXBean$Patch[] getMemoryPools();

    static native MemoryManagerMXBean$Patch[] getMemoryManagers();

    private static MemoryPoolMXBean$Patch[] getMemoryPools0() {
        return new MemoryPoolMXBean$Patch[] {new MemoryPoolImpl$Patch("Heap", true, -1, -1)};
    }

    private static MemoryManagerMXBean$Patch[] getMemoryManagers0() {
        return new MemoryManagerMXBean$Patch[] {
            new GarbageCollectorExtImpl$Patch("Minor"), new GarbageCollectorExtImpl$Patch(MAJOR_COLLECTOR)
        };
    }

    /** With no less than {@code leastUsed} in use. */
    static MemoryUsage$Patch heapUsage(long leastUsed) {
        Runtime runtime = Runtime.getRuntime();
        long total = runtime.totalMemory();
        long used = Math.max(leastUsed, total - runtime.freeMemory());
        long committed = Math.max(used, total);
        return new MemoryUsage$Patch(-1, used, committed, Math.max(committed, runtime.maxMemory()));
    }

    private MemoryUsage$Patch getMemoryUsage0(boolean isHeap) {
        return isHeap ? heapUsage(0) : new MemoryUsage$Patch(-1, 0, 0, -1);
    }

    private void setVerboseGC(boolean isVerbose) {
        VMManagementImpl$Patch.logsCollections = isVerbose;
    }
}
