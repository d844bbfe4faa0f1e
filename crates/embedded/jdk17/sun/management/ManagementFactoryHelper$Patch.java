package sun.management;

import com.sun.management.internal.HotSpotThreadImpl$Patch;
import com.sun.management.internal.OperatingSystemImpl$Patch;
import java.lang.management.ClassLoadingMXBean$Patch;
import java.lang.management.MemoryMXBean$Patch;
import java.lang.management.OperatingSystemMXBean$Patch;
import java.lang.management.RuntimeMXBean$Patch;
import java.lang.management.ThreadMXBean$Patch;
import java.util.List;

public class ManagementFactoryHelper$Patch {
    private static final VMManagement$Patch jvm = new VMManagementImpl$Patch();

    private static ThreadMXBean$Patch threads;
    private static OperatingSystemMXBean$Patch system;

    public static synchronized ThreadMXBean$Patch getThreadMXBean() {
        return threads == null ? threads = new HotSpotThreadImpl$Patch(jvm) : threads;
    }

    public static synchronized OperatingSystemMXBean$Patch getOperatingSystemMXBean() {
        return system == null ? system = new OperatingSystemImpl$Patch(jvm) : system;
    }

    /** Nothing is compiled at run time. */
    public static java.lang.management.CompilationMXBean$Patch getCompilationMXBean() {
        return null;
    }

    public static native ClassLoadingMXBean$Patch getClassLoadingMXBean();

    public static native MemoryMXBean$Patch getMemoryMXBean();

    public static native RuntimeMXBean$Patch getRuntimeMXBean();

    public static native List<?> getMemoryPoolMXBeans();

    public static native List<?> getMemoryManagerMXBeans();

    public static native List<?> getGarbageCollectorMXBeans();
}
