package cortado.backports;

import java.math.BigInteger;

@Of("java/lang/Long")
final class Longs {
    @Below(24)
    static int hashCode(long a) {
        return (int) (a ^ a >>> 32);
    }

    @Below(24)
    static long max(long a, long b) {
        return Math.max(a, b);
    }

    @Below(24)
    static long min(long a, long b) {
        return Math.min(a, b);
    }

    @Below(24)
    static long sum(long a, long b) {
        return a + b;
    }

    @Below(26)
    static int compareUnsigned(long a, long b) {
        return Long.compare(a ^ Long.MIN_VALUE, b ^ Long.MIN_VALUE);
    }

    @Below(26)
    static long divideUnsigned(long a, long b) {
        // Halving the dividend makes the quotient at most one too small.
        long estimate = b < 0 ? 0 : (a >>> 1) / b * 2;
        return compareUnsigned(a - estimate * b, b) < 0 ? estimate : estimate + 1;
    }

    @Below(26)
    static long remainderUnsigned(long a, long b) {
        return a - divideUnsigned(a, b) * b;
    }

    @Below(26)
    static String toUnsignedString(long a) {
        return toUnsignedString(a, 10);
    }

    @Below(26)
    static String toUnsignedString(long a, int radix) {
        return a >= 0
                ? Long.toString(a, radix)
                : BigInteger.valueOf(a & Long.MAX_VALUE).setBit(63).toString(radix);
    }

    @Below(26)
    static long parseUnsignedLong(String text) {
        return parseUnsignedLong(text, 10);
    }

    @Below(26)
    static long parseUnsignedLong(String text, int radix) {
        refuseMinus(text);
        // Twelve digits fit in any radix.
        if (text == null || text.length() <= 12) {
            return Long.parseLong(text, radix);
        }
        int last = text.length() - 1;
        long leading = Long.parseLong(text.substring(0, last), radix);
        int digit = Character.digit(text.charAt(last), radix);
        if (digit < 0) {
            throw new NumberFormatException("Bad digit at end of " + text);
        }
        if (leading > divideUnsigned(-1L - digit, radix)) {
            throw outOfRange(text, "long");
        }
        return leading * radix + digit;
    }

    static void refuseMinus(String text) {
        if (text != null && text.startsWith("-")) {
            throw new NumberFormatException("Illegal leading minus sign on unsigned string " + text + ".");
        }
    }

    static NumberFormatException outOfRange(String text, String type) {
        return new NumberFormatException(
                "String value " + text + " exceeds range of unsigned " + type + ".");
    }

    @Below(33)
    static long parseLong(CharSequence text, int start, int end, int radix) {
        return Long.parseLong(Strings.slice(text, start, end), radix);
    }

    @Below(33)
    static long parseUnsignedLong(CharSequence text, int start, int end, int radix) {
        return parseUnsignedLong(Strings.slice(text, start, end), radix);
    }

    @Below(36)
    static long compress(long value, long mask) {
        long result = 0;
        for (long bit = 1; mask != 0; mask &= mask - 1, bit <<= 1) {
            result |= (value & mask & -mask) == 0 ? 0 : bit;
        }
        return result;
    }

    @Below(36)
    static long expand(long value, long mask) {
        long result = 0;
        for (; mask != 0; mask &= mask - 1, value >>>= 1) {
            result |= (value & 1) == 0 ? 0 : mask & -mask;
        }
        return result;
    }
}
