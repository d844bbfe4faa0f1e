package jdk.internal.cortado;

/** The platform's classes that JMX maps to open types, by reflection. */
public final class OpenTypes {
    private OpenTypes() {}

    public static void compileIn() throws ClassNotFoundException {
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
