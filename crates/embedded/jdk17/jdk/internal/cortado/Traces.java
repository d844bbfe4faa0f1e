package jdk.internal.cortado;

/** Stack traces. A captured one is only return addresses, which are decoded if anyone looks. */
public final class Traces {
    /** A decoded frame is the address of its class, that of its method's name, and its line. */
    private static final int FRAME_SIZE = 3;

    private Traces() {}

    /** Of the current thread: all of it, or enough for a throwable. */
    public static native int[] capture(boolean whole);

    /** Null if the thread is not running. */
    public static native int[] captureOther(Thread thread);

    /** The frames that were making the throwable, if there is one, are left out. */
    public static StackTraceElement[] elements(int[] addresses, Throwable throwable, boolean whole) {
        int[] frames = decode(addresses, throwable, whole);
        StackTraceElement[] elements = new StackTraceElement[frames.length / FRAME_SIZE];
        for (int i = 0; i < elements.length; i++) {
            Class<?> owner = Intrinsics.classAt(frames[i * FRAME_SIZE]);
            String method = String$Patch.fromUtf8(nameBytes(frames[i * FRAME_SIZE + 1]));
            elements[i] = StackTraceElement$Patch.create(owner, method, frames[i * FRAME_SIZE + 2]);
        }
        return elements;
    }

    private static native int[] decode(int[] addresses, Throwable throwable, boolean whole);

    private static native byte[] nameBytes(int address);
}
