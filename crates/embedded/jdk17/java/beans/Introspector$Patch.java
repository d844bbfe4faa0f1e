package java.beans;

class Introspector$Patch {
    /** A customizer is a component of AWT, which executables lack. */
    private static Class<?> findCustomizerClass(Class<?> bean) throws NoSuchMethodException {
        // Every bean has the property "class". A constant look-up makes its getter callable.
        Object.class.getMethod("getClass");
        return null;
    }
}
