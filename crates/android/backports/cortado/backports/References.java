package cortado.backports;

import java.util.Objects;
import java.util.function.Supplier;

@Of("java/util/Objects")
final class References {
    @Below(24)
    static boolean isNull(Object value) {
        return value == null;
    }

    @Below(24)
    static boolean nonNull(Object value) {
        return value != null;
    }

    @Below(30)
    static Object requireNonNullElse(Object value, Object other) {
        return value != null ? value : Objects.requireNonNull(other, "defaultObj");
    }

    @Below(30)
    static Object requireNonNullElseGet(Object value, Supplier<?> other) {
        if (value != null) {
            return value;
        }
        return Objects.requireNonNull(Objects.requireNonNull(other, "supplier").get(), "supplier.get()");
    }

    @Below(36)
    static String toIdentityString(Object value) {
        return value.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(value));
    }

    @Below(30)
    static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) {
            throw outOfBounds("Index " + index, length);
        }
        return index;
    }

    @Below(30)
    static int checkFromToIndex(int from, int to, int length) {
        if (from < 0 || from > to || to > length) {
            throw outOfBounds("Range [" + from + ", " + to + ")", length);
        }
        return from;
    }

    @Below(30)
    static int checkFromIndexSize(int from, int size, int length) {
        if ((from | size | length) < 0 || size > length - from) {
            throw outOfBounds("Range [" + from + ", " + from + " + " + size + ")", length);
        }
        return from;
    }

    @Below(34)
    static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw outOfBounds("Index " + index, length);
        }
        return index;
    }

    @Below(34)
    static long checkFromToIndex(long from, long to, long length) {
        if (from < 0 || from > to || to > length) {
            throw outOfBounds("Range [" + from + ", " + to + ")", length);
        }
        return from;
    }

    @Below(34)
    static long checkFromIndexSize(long from, long size, long length) {
        if ((from | size | length) < 0 || size > length - from) {
            throw outOfBounds("Range [" + from + ", " + from + " + " + size + ")", length);
        }
        return from;
    }

    static IndexOutOfBoundsException outOfBounds(String what, long length) {
        return new IndexOutOfBoundsException(what + " out of bounds for length " + length);
    }
}
