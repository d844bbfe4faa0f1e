package java.lang;

import jdk.internal.cortado.Bytes;

/** The loops that HotSpot has intrinsics for. */
final class StringCoding$Patch {
    public static boolean hasNegatives(byte[] bytes, int start, int count) {
        return asciiLength(bytes, start, count) < count;
    }

    public static int implEncodeAsciiArray(char[] source, int start, byte[] target, int targetStart, int count) {
        return narrow(source, start, target, targetStart, count, 0x7f);
    }

    static int asciiLength(byte[] bytes, int start, int count) {
        if (Bytes.isBulk(start, count, bytes.length)) {
            return Bytes.asciiLength(bytes, start, count);
        }
        int length = 0;
        while (length < count && bytes[start + length] >= 0) {
            length++;
        }
        return length;
    }

    static int narrow(char[] source, int start, byte[] target, int targetStart, int count, int most) {
        if (Bytes.isBulk(start, count, source.length) && Bytes.isBulk(targetStart, count, target.length)) {
            return Bytes.narrow(source, start, target, targetStart, count, most);
        }
        int copied = 0;
        for (; copied < count && source[start + copied] <= most; copied++) {
            target[targetStart + copied] = (byte) source[start + copied];
        }
        return copied;
    }
}
