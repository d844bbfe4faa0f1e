package javax.management;

import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.OpenTypes;

class MBeanServerFactory$Patch {
    private static MBeanServerBuilder$Patch builder;

    /** The builder is always the JDK's own. Whoever has a server may register the platform's beans in it. */
    private static synchronized void checkMBeanServerBuilder() throws ClassNotFoundException {
        if (builder == null) {
            keepPlatformBeans();
            builder = new MBeanServerBuilder$Patch();
        }
    }

    /** A server calls beans by reflection, and so takes their values apart and puts them together. */
    private static void keepPlatformBeans() throws ClassNotFoundException {
        Intrinsics.keep("java.lang.management.BufferPoolMXBean");
        Intrinsics.keep("java.lang.management.ClassLoadingMXBean");
        Intrinsics.keep("java.lang.management.CompilationMXBean");
        Intrinsics.keep("java.lang.management.MemoryMXBean");
        Intrinsics.keep("java.lang.management.MemoryPoolMXBean");
        Intrinsics.keep("java.lang.management.PlatformLoggingMXBean");
        Intrinsics.keep("java.lang.management.RuntimeMXBean");
        Intrinsics.keep("com.sun.management.GarbageCollectorMXBean");
        Intrinsics.keep("com.sun.management.ThreadMXBean");
        Intrinsics.keep("com.sun.management.UnixOperatingSystemMXBean");
        Intrinsics.keep("java.util.logging.LoggingMXBean");
        Intrinsics.keep("javax.management.NotificationEmitter");
        Intrinsics.keep("javax.management.MBeanServerDelegateMBean");
        OpenTypes.compileIn();
    }
}
