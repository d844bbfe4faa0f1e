package javax.management;

import jdk.internal.cortado.Intrinsics;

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
        Class.forName("java.lang.management.LockInfo").getMethods();
        Class.forName("java.lang.management.MemoryUsage").getMethods();
        Class.forName("java.lang.management.MonitorInfo").getMethods();
        Class.forName("java.lang.management.ThreadInfo").getMethods();
        Class.forName("com.sun.management.GcInfo").getMethods();
        StackTraceElement.class.getMethods();
        keepSimpleTypes();
    }

    /** These are found by name, and each is asked for a field TYPE. */
    private static void keepSimpleTypes() throws ClassNotFoundException {
        Boolean.class.getFields();
        Byte.class.getFields();
        Character.class.getFields();
        Double.class.getFields();
        Float.class.getFields();
        Integer.class.getFields();
        Long.class.getFields();
        Short.class.getFields();
        String.class.getFields();
        Void.class.getFields();
        Class.forName("java.math.BigDecimal");
        Class.forName("java.math.BigInteger");
        Class.forName("java.util.Date");
    }
}
