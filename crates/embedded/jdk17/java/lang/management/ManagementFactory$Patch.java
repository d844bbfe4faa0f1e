package java.lang.management;

import java.util.List;
import sun.management.ManagementFactoryHelper$Patch;

/** Each bean is made directly, so that asking for one does not compile in all the others. */
class ManagementFactory$Patch {
    static {
        int none = 0;
    }

    public static ClassLoadingMXBean$Patch getClassLoadingMXBean() {
        return ManagementFactoryHelper$Patch.getClassLoadingMXBean();
    }

    public static MemoryMXBean$Patch getMemoryMXBean() {
        return ManagementFactoryHelper$Patch.getMemoryMXBean();
    }

    public static OperatingSystemMXBean$Patch getOperatingSystemMXBean() {
        return ManagementFactoryHelper$Patch.getOperatingSystemMXBean();
    }

    public static RuntimeMXBean$Patch getRuntimeMXBean() {
        return ManagementFactoryHelper$Patch.getRuntimeMXBean();
    }

    public static ThreadMXBean$Patch getThreadMXBean() {
        return ManagementFactoryHelper$Patch.getThreadMXBean();
    }

    public static List<?> getMemoryPoolMXBeans() {
        return ManagementFactoryHelper$Patch.getMemoryPoolMXBeans();
    }

    public static List<?> getMemoryManagerMXBeans() {
        return ManagementFactoryHelper$Patch.getMemoryManagerMXBeans();
    }

    public static List<?> getGarbageCollectorMXBeans() {
        return ManagementFactoryHelper$Patch.getGarbageCollectorMXBeans();
    }
}
