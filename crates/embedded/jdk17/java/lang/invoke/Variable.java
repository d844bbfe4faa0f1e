package java.lang.invoke;

import jdk.internal.cortado.Boxes;
import jdk.internal.misc.Unsafe;
import sun.invoke.util.Wrapper;

/**
 * Reads and writes boxed values of one type in memory. An access that is not plain is volatile, which is a legal
 * form of every weaker mode.
 */
final class Variable {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    final Class<?> type;
    /** In bytes. 0 for a reference. */
    final int size;
    private final boolean isSwapped;

    Variable(Class<?> type) {
        this(type, false);
    }

    /** Memory holds a swapped one with its most significant byte first. */
    Variable(Class<?> type, boolean isSwapped) {
        this.type = type;
        this.size = type.isPrimitive() ? (Wrapper.forPrimitiveType(type).bitWidth() + 7) / Byte.SIZE : 0;
        this.isSwapped = isSwapped;
    }

    private long ordered(long bits) {
        return isSwapped ? Long.reverseBytes(bits) >> Long.SIZE - size * Byte.SIZE : bits;
    }

    /** As a load would give them: with the sign extended. */
    private long encode(Object value) {
        int unused = Long.SIZE - size * Byte.SIZE;
        return ordered(Boxes.bits(value, type) << unused >> unused);
    }

    private Object decode(long bits) {
        return Boxes.box(ordered(bits), type);
    }

    Object get(Object base, long offset, boolean isPlain) {
        if (size == 0) {
            return isPlain ? UNSAFE.getReference(base, offset) : UNSAFE.getReferenceVolatile(base, offset);
        }
        return decode(switch (size) {
            case 1 -> isPlain ? UNSAFE.getByte(base, offset) : UNSAFE.getByteVolatile(base, offset);
            case 2 -> isPlain ? UNSAFE.getShortUnaligned(base, offset) : UNSAFE.getShortVolatile(base, offset);
            case 4 -> isPlain ? UNSAFE.getIntUnaligned(base, offset) : UNSAFE.getIntVolatile(base, offset);
            default -> isPlain ? UNSAFE.getLongUnaligned(base, offset) : UNSAFE.getLongVolatile(base, offset);
        });
    }

    /** Returns null, as the code of a void handle does. */
    Object set(Object base, long offset, Object value, boolean isPlain) {
        if (isPlain) {
            switch (size) {
                case 0 -> UNSAFE.putReference(base, offset, value);
                case 1 -> UNSAFE.putByte(base, offset, (byte) encode(value));
                case 2 -> UNSAFE.putShortUnaligned(base, offset, (short) encode(value));
                case 4 -> UNSAFE.putIntUnaligned(base, offset, (int) encode(value));
                default -> UNSAFE.putLongUnaligned(base, offset, encode(value));
            }
        } else {
            switch (size) {
                case 0 -> UNSAFE.putReferenceVolatile(base, offset, value);
                case 1 -> UNSAFE.putByteVolatile(base, offset, (byte) encode(value));
                case 2 -> UNSAFE.putShortVolatile(base, offset, (short) encode(value));
                case 4 -> UNSAFE.putIntVolatile(base, offset, (int) encode(value));
                default -> UNSAFE.putLongVolatile(base, offset, encode(value));
            }
        }
        return null;
    }

    /** Returns the value that was there. */
    Object compareAndExchange(Object base, long offset, Object expected, Object value) {
        if (size == 0) {
            return UNSAFE.compareAndExchangeReference(base, offset, expected, value);
        }
        long from = encode(expected);
        long to = encode(value);
        return decode(switch (size) {
            case 1 -> UNSAFE.compareAndExchangeByte(base, offset, (byte) from, (byte) to);
            case 2 -> UNSAFE.compareAndExchangeShort(base, offset, (short) from, (short) to);
            case 4 -> UNSAFE.compareAndExchangeInt(base, offset, (int) from, (int) to);
            default -> UNSAFE.compareAndExchangeLong(base, offset, from, to);
        });
    }

    /** Primitives are compared by their bits. */
    boolean compareAndSet(Object base, long offset, Object expected, Object value) {
        Object found = compareAndExchange(base, offset, expected, value);
        return size == 0 ? found == expected : encode(found) == encode(expected);
    }
}
