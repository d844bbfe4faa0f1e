package jdk.internal.cortado;

/** Primitives between their wrappers and their bits, with the conversions of JLS 5.3. */
public final class Boxes {
    private Boxes() {}

    static IllegalArgumentException mismatch() {
        return new IllegalArgumentException("argument type mismatch");
    }

    /** The bits of {@code value}, widened to {@code type}. */
    public static long bits(Object value, Class<?> type) {
        if (value == null) {
            throw new IllegalArgumentException();
        } else if (value instanceof Boolean flag && type == boolean.class) {
            return flag ? 1 : 0;
        } else if (value instanceof Character letter) {
            return type == char.class ? letter.charValue() : widen(letter.charValue(), int.class, type);
        } else if (value instanceof Byte number) {
            return widen(number.byteValue(), byte.class, type);
        } else if (value instanceof Short number) {
            return widen(number.shortValue(), short.class, type);
        } else if (value instanceof Integer number) {
            return widen(number.intValue(), int.class, type);
        } else if (value instanceof Long number) {
            return widen(number.longValue(), long.class, type);
        } else if (value instanceof Float number && type == float.class) {
            return Float.floatToRawIntBits(number);
        } else if (value instanceof Float number && type == double.class) {
            return Double.doubleToRawLongBits(number.floatValue());
        } else if (value instanceof Double number && type == double.class) {
            return Double.doubleToRawLongBits(number);
        }
        throw mismatch();
    }

    private static long widen(long value, Class<?> from, Class<?> to) {
        if (to == float.class) {
            return Float.floatToRawIntBits(value);
        } else if (to == double.class) {
            return Double.doubleToRawLongBits(value);
        } else if (signedWidth(to) >= signedWidth(from)) {
            return value;
        }
        throw mismatch();
    }

    private static int signedWidth(Class<?> type) {
        return type == byte.class ? 1 : type == short.class ? 2 : type == int.class ? 4 : type == long.class ? 8 : 0;
    }

    /** Null for void. */
    public static Object box(long bits, Class<?> type) {
        if (type == int.class) {
            return (int) bits;
        } else if (type == boolean.class) {
            return (int) bits != 0;
        } else if (type == long.class) {
            return bits;
        } else if (type == double.class) {
            return Double.longBitsToDouble(bits);
        } else if (type == float.class) {
            return Float.intBitsToFloat((int) bits);
        } else if (type == char.class) {
            return (char) bits;
        } else if (type == short.class) {
            return (short) bits;
        } else if (type == byte.class) {
            return (byte) bits;
        }
        return null;
    }
}
