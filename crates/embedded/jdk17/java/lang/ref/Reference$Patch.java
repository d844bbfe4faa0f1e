package java.lang.ref;

import jdk.internal.misc.Unsafe;

/** The collector stops the world, so reading and clearing a referent need no barrier. */
abstract class Reference$Patch<T> {
    private T referent;
    private transient Reference<?> discovered;

    static {
        int none = 0;
    }

    @SuppressWarnings("unchecked")
    public T get() {
        return (T) referentOf(this);
    }

    boolean refersToImpl(T object) {
        return referentOf(this) == object;
    }

    private void clear0() {
        referent = null;
    }

    /** Unlinks a pending reference from the next, which it returns. */
    static Reference<?> unlinkPending(Reference<?> reference) {
        Reference$Patch<?> self = (Reference$Patch<?>) (Object) reference;
        Reference<?> next = self.discovered;
        self.discovered = null;
        return next;
    }

    /** The collector may clear it at any safepoint, so the optimizer must neither reuse nor hoist the read. */
    static Object referentOf(Object reference) {
        Unsafe unsafe = Unsafe.getUnsafe();
        return unsafe.getReferenceVolatile(reference, unsafe.objectFieldOffset(Reference.class, "referent"));
    }
}
