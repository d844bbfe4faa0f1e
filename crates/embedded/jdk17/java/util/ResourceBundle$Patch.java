package java.util;

abstract class ResourceBundle$Patch {
    private static void trace(String format, Object... parameters) {}

    /** The JDK's modules have no providers of bundles here. */
    private static ServiceLoader<?> getServiceLoader(Module module, String baseName) {
        return null;
    }
}
