package jdk.internal.cortado;

/** Operations that the compiler implements in place. A "code" is the address of a compiled method. */
public final class Intrinsics {
    private Intrinsics() {}

    public static native Image image();

    /** Calls a static method that takes and returns nothing. */
    public static native void call(int code);

    /** Calls a static method that takes nothing and returns a reference. */
    public static native Object callForObject(int code);

    /** Calls a method that takes one reference, perhaps as its receiver, and returns nothing. */
    public static native void callWith(int code, Object argument);

    /**
     * Calls any method through the thunk for its shape. Argument i, counting the receiver, comes from element i
     * of one array or the other, floats and doubles as raw bits. The result is left in element 0 likewise.
     */
    public static native void callThunk(int thunk, int code, long[] primitives, Object[] references);

    public static native int addressOf(Class<?> c);

    public static native Class<?> classAt(int address);

    /**
     * Where this call is reachable, the class with this constant name can be found by name, initialized and
     * constructed by reflection. An interface keeps its methods, and may have proxies.
     * {@code a.b.*} names the classes of one of the JDK's packages that have a public
     * constructor without parameters. It does nothing at run time.
     */
    public static native void keep(String binaryName);

    /**
     * The bytes of the JDK's file with this constant name, or null: "MODULE/resource", or a path under the JDK's
     * home if it starts with a slash. They are static data, and must not be written.
     *
     * <p>"a/b/Family*word" gives a {@link Pack} of that bundle's classes for all locales, with the keys that contain
     * the word. "module-info.class" gives one of the modules' descriptors, under their names.
     */
    public static native byte[] jdkFile(String name);
}
