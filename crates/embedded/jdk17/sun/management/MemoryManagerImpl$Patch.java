package sun.management;

import java.lang.management.MemoryPoolMXBean$Patch;

class MemoryManagerImpl$Patch {
    public native String getName();

    private MemoryPoolMXBean$Patch[] getMemoryPools0() {
        return MemoryImpl$Patch.getMemoryPools();
    }
}
