package cortado.backports;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import sun.misc.Unsafe;

/** Up to level 31 these may fail although the expected value was there. */
final class Atomics {
    @Final
    @Of("java/util/concurrent/atomic/AtomicReference")
    @Below(32)
    static <V> boolean compareAndSet(AtomicReference<V> cell, V expected, V value) {
        while (!cell.compareAndSet(expected, value)) {
            if (cell.get() != expected) {
                return false;
            }
        }
        return true;
    }

    @Final
    @Of("java/util/concurrent/atomic/AtomicReferenceArray")
    @Below(32)
    static <V> boolean compareAndSet(AtomicReferenceArray<V> array, int index, V expected, V value) {
        while (!array.compareAndSet(index, expected, value)) {
            if (array.get(index) != expected) {
                return false;
            }
        }
        return true;
    }

    @Of("java/util/concurrent/atomic/AtomicReferenceFieldUpdater")
    @Below(32)
    static <T, V> boolean compareAndSet(
            AtomicReferenceFieldUpdater<T, V> field, T object, V expected, V value) {
        while (!field.compareAndSet(object, expected, value)) {
            if (field.get(object) != expected) {
                return false;
            }
        }
        return true;
    }

    @Of("sun/misc/Unsafe")
    @Below(32)
    static boolean compareAndSwapObject(
            Unsafe unsafe, Object object, long offset, Object expected, Object value) {
        while (!unsafe.compareAndSwapObject(object, offset, expected, value)) {
            if (unsafe.getObjectVolatile(object, offset) != expected) {
                return false;
            }
        }
        return true;
    }
}
