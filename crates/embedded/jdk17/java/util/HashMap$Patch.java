package java.util;

public class HashMap$Patch {
    /**
     * The class of {@code key} if it is declared as "C implements Comparable&lt;C&gt;", or null. The signature
     * is searched as text, since parsing it would bring generic reflection to every program.
     */
    public static Class<?> comparableClassFor(Object key) {
        Class<?> c = key instanceof Comparable ? key.getClass() : null;
        return c == null || c == String.class || comparesWithItself(c) ? c : null;
    }

    private static boolean comparesWithItself(Class<?> c) {
        Class$Patch data = Class$Patch.of(c);
        for (Class<?> implemented : data.interfaces) {
            if (implemented == Comparable.class && data.genericSignature != null) {
                return data.genericSignature.contains(";Ljava/lang/Comparable<L" + data.name.replace('.', '/') + ";>;");
            }
        }
        return false;
    }
}
