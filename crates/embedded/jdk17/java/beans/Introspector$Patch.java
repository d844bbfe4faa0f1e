package java.beans;

class Introspector$Patch {
    /** A customizer is a component of AWT, which executables lack. */
    private static Class<?> findCustomizerClass(Class<?> bean) {
        return null;
    }
}
