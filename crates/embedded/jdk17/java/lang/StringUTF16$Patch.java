package java.lang;

import jdk.internal.cortado.Bytes;

/** Every target is little-endian. */
final class StringUTF16$Patch {
    static final int HI_BYTE_SHIFT = 0;
    static final int LO_BYTE_SHIFT = 8;

    static {
        int none = 0;
    }

    /** Its callers check the index, since HotSpot's intrinsic does not either. */
    static char getChar(byte[] value, int index) {
        return Bytes.charAt(value, index);
    }

    static void putChar(byte[] value, int index, int c) {
        Bytes.setCharAt(value, index, (char) c);
    }

    /** Returns 0 unless all are Latin-1. */
    public static int compress(char[] source, int start, byte[] target, int targetStart, int count) {
        return StringCoding$Patch.narrow(source, start, target, targetStart, count, 0xff) < count ? 0 : count;
    }
}
