package java.lang.ref;

/** The collector stops the world, so reading and clearing a referent need no barrier. */
abstract class Reference$Patch<T> {
    private T referent;
    private transient Reference<?> discovered;

    static {
        int none = 0;
    }

    boolean refersToImpl(T object) {
        return referent == object;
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

    static boolean hasReferent(Reference<?> reference, Object object) {
        return ((Reference$Patch<?>) (Object) reference).referent == object;
    }
}
