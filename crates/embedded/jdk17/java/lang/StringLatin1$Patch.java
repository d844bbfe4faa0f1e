package java.lang;

import jdk.internal.cortado.Bytes;

/** The loops that HotSpot has intrinsics for. */
final class StringLatin1$Patch {
    public static boolean equals(byte[] value, byte[] other) {
        if (value.length != other.length) {
            return false;
        }
        for (int word = (value.length - 1) >> 3; word >= 0; word--) {
            if (Bytes.longAt(value, word) != Bytes.longAt(other, word)) {
                return false;
            }
        }
        return true;
    }

    public static int compareTo(byte[] value, byte[] other, int length, int otherLength) {
        // A builder that is used by two threads can have a length beyond its array.
        int shared = Math.min(Math.min(length, value.length), Math.min(otherLength, other.length));
        int index = Bytes.mismatch(value, other, shared);
        return index < shared ? (value[index] & 0xff) - (other[index] & 0xff) : length - otherLength;
    }

    /** Four bytes at a time, so that the multiplications do not wait for each other. */
    public static int hashCode(byte[] value) {
        int hash = 0;
        for (int index = 0, count = value.length >> 2; index < count; index++) {
            int four = Bytes.intAt(value, index);
            int first = (four & 0xff) * 31 + (four >> 8 & 0xff);
            int second = (four >> 16 & 0xff) * 31 + (four >>> 24);
            hash = hash * (31 * 31 * 31 * 31) + (first * (31 * 31) + second);
        }
        for (int index = value.length & -4; index < value.length; index++) {
            hash = hash * 31 + (value[index] & 0xff);
        }
        return hash;
    }

    private static int indexOfChar(byte[] value, int c, int start, int end) {
        long ones = 0x0101_0101_0101_0101L;
        long repeated = (c & 0xff) * ones;
        long skipped = (1L << (start << 3)) - 1;
        for (int word = start >> 3, words = (end + 7) >>> 3; word < words; word++, skipped = 0) {
            long difference = Bytes.longAt(value, word) ^ repeated | skipped;
            // The lowest bit that is set is in the first byte that is zero.
            long zeros = (difference - ones) & ~difference & ones << 7;
            if (zeros != 0) {
                int index = (word << 3) + (Long.numberOfTrailingZeros(zeros) >> 3);
                return index < end ? index : -1;
            }
        }
        return -1;
    }

    public static int indexOf(byte[] value, int length, byte[] pattern, int count, int start) {
        if (length - start >= 4 * Bytes.FEW && start >= 0 && length <= value.length && count <= pattern.length) {
            return Bytes.search(value, start, length, pattern, count);
        }
        candidates:
        for (int index = start; index <= length - count; index++) {
            if (value[index] == pattern[0]) {
                for (int matched = 1; matched < count; matched++) {
                    if (value[index + matched] != pattern[matched]) {
                        continue candidates;
                    }
                }
                return index;
            }
        }
        return -1;
    }

    public static void inflate(byte[] source, int start, char[] target, int targetStart, int count) {
        if (Bytes.isBulk(start, count, source.length) && Bytes.isBulk(targetStart, count, target.length)) {
            Bytes.widen(source, start, target, targetStart, count);
            return;
        }
        for (int index = 0; index < count; index++) {
            target[targetStart + index] = (char) (source[start + index] & 0xff);
        }
    }
}
