package jdk.internal.cortado;

/**
 * Arrays, several elements at a time. Nothing here checks an index. An array's elements start at a multiple of
 * eight bytes and are padded with zeros to one, so its last word can be read whole.
 */
public final class Bytes {
    /** Below this many elements, a loop in Java is faster than a call of the runtime. */
    public static final int FEW = 16;

    private Bytes() {}

    /** The compiler implements this and the next three in place. Every target is little-endian. */
    public static native long longAt(Object object, int index);

    public static native int intAt(Object object, int index);

    public static native char charAt(byte[] bytes, int index);

    public static native void setCharAt(byte[] bytes, int index, char c);

    /** The runtime's methods end the process if a range is outside its array. */
    public static native int asciiLength(byte[] bytes, int start, int count);

    /** The target is a {@code char[]}, or a {@code byte[]} of twice the length. */
    public static native void widen(byte[] source, int start, Object target, int targetStart, int count);

    /** Stops before the first char above {@code most}, which is 0x7f or 0xff, and returns how many it copied. */
    public static native int narrow(Object source, int start, byte[] target, int targetStart, int count, int most);

    /** The index of the first {@code count} bytes of the pattern between {@code start} and {@code end}, or -1. */
    public static native int search(byte[] text, int start, int end, byte[] pattern, int count);

    /** Whether a range is inside its array, and long enough for the runtime. */
    public static boolean isBulk(int start, int count, int length) {
        return count >= FEW && start >= 0 && start <= length - count;
    }

    /** The index of the first byte in which the arrays differ, or one from {@code count} on. */
    public static int mismatch(byte[] a, byte[] b, int count) {
        for (int word = 0, words = (count + 7) >>> 3; word < words; word++) {
            long difference = longAt(a, word) ^ longAt(b, word);
            if (difference != 0) {
                return (word << 3) + (Long.numberOfTrailingZeros(difference) >> 3);
            }
        }
        return count;
    }
}
