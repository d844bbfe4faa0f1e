package jdk.internal.cortado;

/** The runtime's operations on objects. Only the first two check their arguments. */
public final class Memory {
    private Memory() {}

    public static native void arraycopy(Object source, int sourceStart, Object target, int targetStart, int length);

    public static native int identityHashCode(Object object);

    /** A zeroed instance. The length is ignored unless the class is an array class. */
    public static native Object allocate(Class<?> c, int length);

    public static native Object copy(Object original);

    public static native int length(Object array);

    /** A copy of {@code Object[].class} whose references are all null. */
    static native Class<?> newArrayClass();

    /** A copy of a class object of {@code size} bytes, whose references are all null. */
    static native Class<?> copyClass(Class<?> model, int size);

    static native boolean isSubtype(Class<?> c, Class<?> other);

    /** Sets whether this thread may allocate a little past the heap's limit, and returns the earlier setting. */
    public static native boolean useReserve(boolean allowed);

    public static native void collect();
}
