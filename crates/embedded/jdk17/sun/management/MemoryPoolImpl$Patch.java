package sun.management;

import java.lang.management.MemoryManagerMXBean$Patch;
import java.lang.management.MemoryPoolMXBean$Patch;
import java.lang.management.MemoryUsage$Patch;
import jdk.internal.cortado.Inspection;

/** The heap. It has no thresholds. */
class MemoryPoolImpl$Patch implements MemoryPoolMXBean$Patch {
    /** Stands for the JDK's constructor. */
    MemoryPoolImpl$Patch(String name, boolean isHeap, long usageThreshold, long collectionThreshold) {}

    private MemoryUsage$Patch getUsage0() {
        return MemoryImpl$Patch.heapUsage(0);
    }

    private MemoryUsage$Patch getPeakUsage0() {
        return MemoryImpl$Patch.heapUsage(Inspection.peakUsage(false));
    }

    private void resetPeakUsage0() {
        Inspection.peakUsage(true);
    }

    /** The interface's answer for a pool that does not record it. */
    private MemoryUsage$Patch getCollectionUsage0() {
        return null;
    }

    public void setUsageThreshold(long threshold) {
        throw new UnsupportedOperationException("Usage threshold is not supported");
    }

    public void setCollectionUsageThreshold(long threshold) {
        throw new UnsupportedOperationException("CollectionUsage threshold is not supported");
    }

    private MemoryManagerMXBean$Patch[] getMemoryManagers0() {
        return MemoryImpl$Patch.getMemoryManagers();
    }
}
