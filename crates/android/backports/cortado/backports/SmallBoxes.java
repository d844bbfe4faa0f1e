package cortado.backports;

final class SmallBoxes {
    @Of("java/lang/Boolean")
    @Below(24)
    static int hashCode(boolean a) {
        return a ? 1231 : 1237;
    }

    @Of("java/lang/Boolean")
    @Below(24)
    static boolean logicalAnd(boolean a, boolean b) {
        return a & b;
    }

    @Of("java/lang/Boolean")
    @Below(24)
    static boolean logicalOr(boolean a, boolean b) {
        return a | b;
    }

    @Of("java/lang/Boolean")
    @Below(24)
    static boolean logicalXor(boolean a, boolean b) {
        return a ^ b;
    }

    @Of("java/lang/Character")
    @Below(24)
    static int hashCode(char a) {
        return a;
    }

    @Of("java/lang/Character")
    @Below(35)
    static String toString(int codePoint) {
        if (!Character.isValidCodePoint(codePoint)) {
            throw new IllegalArgumentException(
                    String.format("Not a valid Unicode code point: 0x%X", codePoint));
        }
        return new String(Character.toChars(codePoint));
    }

    @Of("java/lang/Byte")
    @Below(24)
    static int hashCode(byte a) {
        return a;
    }

    @Of("java/lang/Byte")
    @Below(26)
    static int toUnsignedInt(byte a) {
        return a & 0xff;
    }

    @Of("java/lang/Byte")
    @Below(26)
    static long toUnsignedLong(byte a) {
        return a & 0xff;
    }

    @Of("java/lang/Byte")
    @Below(31)
    static int compareUnsigned(byte a, byte b) {
        return (a & 0xff) - (b & 0xff);
    }

    @Of("java/lang/Short")
    @Below(24)
    static int hashCode(short a) {
        return a;
    }

    @Of("java/lang/Short")
    @Below(26)
    static int toUnsignedInt(short a) {
        return a & 0xffff;
    }

    @Of("java/lang/Short")
    @Below(26)
    static long toUnsignedLong(short a) {
        return a & 0xffff;
    }

    @Of("java/lang/Short")
    @Below(31)
    static int compareUnsigned(short a, short b) {
        return (a & 0xffff) - (b & 0xffff);
    }
}
