package jdk.internal.cortado;

/** The command line, as the operating system gave it. */
public final class Launch {
    private Launch() {}

    /** What followed each leading -D: "name=value", or a name alone. */
    public static byte[][] properties() {
        return typed(propertyBytes());
    }

    /** The words after the runtime's own options. */
    public static byte[][] arguments() {
        return typed(argumentBytes());
    }

    private static byte[][] typed(Object[] items) {
        byte[][] typed = new byte[items.length][];
        System.arraycopy(items, 0, typed, 0, items.length);
        return typed;
    }

    private static native Object[] propertyBytes();

    private static native Object[] argumentBytes();
}
