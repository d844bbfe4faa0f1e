package sun.management;

/** The JDK calls logging by reflection, which these constants let the analysis see. */
final class ManagementFactoryHelper$LoggingMXBeanAccess$Patch {
    private static Class<?> loadLoggingClass(String name) throws ReflectiveOperationException {
        Class<?> manager = Class.forName("java.util.logging.LogManager", false, null);
        if (name.equals(manager.getName())) {
            return manager;
        }
        return Class.forName("java.util.logging.LoggingMXBean").getMethods()[0].getDeclaringClass();
    }

    private static Object getMXBeanImplementation() throws ReflectiveOperationException {
        return Class.forName("java.util.logging.LogManager").getMethod("getLoggingMXBean").invoke(null);
    }
}
