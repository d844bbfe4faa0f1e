package cortado.backports;

@Of("java/lang/Integer")
final class Integers {
    @Below(24)
    static int hashCode(int a) {
        return a;
    }

    @Below(24)
    static int max(int a, int b) {
        return Math.max(a, b);
    }

    @Below(24)
    static int min(int a, int b) {
        return Math.min(a, b);
    }

    @Below(24)
    static int sum(int a, int b) {
        return a + b;
    }

    @Below(26)
    static int compareUnsigned(int a, int b) {
        return Integer.compare(a ^ Integer.MIN_VALUE, b ^ Integer.MIN_VALUE);
    }

    @Below(26)
    static long toUnsignedLong(int a) {
        return a & 0xffffffffL;
    }

    @Below(26)
    static int divideUnsigned(int a, int b) {
        return (int) ((a & 0xffffffffL) / (b & 0xffffffffL));
    }

    @Below(26)
    static int remainderUnsigned(int a, int b) {
        return (int) ((a & 0xffffffffL) % (b & 0xffffffffL));
    }

    @Below(26)
    static String toUnsignedString(int a) {
        return Long.toString(a & 0xffffffffL);
    }

    @Below(26)
    static String toUnsignedString(int a, int radix) {
        return Long.toString(a & 0xffffffffL, radix);
    }

    @Below(26)
    static int parseUnsignedInt(String text) {
        return parseUnsignedInt(text, 10);
    }

    @Below(26)
    static int parseUnsignedInt(String text, int radix) {
        Longs.refuseMinus(text);
        long value = Long.parseLong(text, radix);
        if (value >>> 32 != 0) {
            throw Longs.outOfRange(text, "int");
        }
        return (int) value;
    }

    @Below(33)
    static int parseInt(CharSequence text, int start, int end, int radix) {
        return Integer.parseInt(Strings.slice(text, start, end), radix);
    }

    @Below(33)
    static int parseUnsignedInt(CharSequence text, int start, int end, int radix) {
        return parseUnsignedInt(Strings.slice(text, start, end), radix);
    }

    @Below(36)
    static int compress(int value, int mask) {
        int result = 0;
        for (int bit = 1; mask != 0; mask &= mask - 1, bit <<= 1) {
            result |= (value & mask & -mask) == 0 ? 0 : bit;
        }
        return result;
    }

    @Below(36)
    static int expand(int value, int mask) {
        int result = 0;
        for (; mask != 0; mask &= mask - 1, value >>>= 1) {
            result |= (value & 1) == 0 ? 0 : mask & -mask;
        }
        return result;
    }
}
