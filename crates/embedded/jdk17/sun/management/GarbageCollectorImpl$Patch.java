package sun.management;

import jdk.internal.cortado.Inspection;

class GarbageCollectorImpl$Patch extends MemoryManagerImpl$Patch {
    public long getCollectionCount() {
        return Inspection.collections(getName().equals(MemoryImpl$Patch.MAJOR_COLLECTOR));
    }

    public long getCollectionTime() {
        return Inspection.pausedNanos(getName().equals(MemoryImpl$Patch.MAJOR_COLLECTOR)) / 1_000_000;
    }
}
