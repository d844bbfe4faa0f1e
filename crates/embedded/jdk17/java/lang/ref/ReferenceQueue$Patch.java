package java.lang.ref;

public class ReferenceQueue$Patch {
    /** The reference handler runs this before it adds a reference, so that a queue's thread can start late. */
    public volatile Runnable beforeEnqueue;

    public static ReferenceQueue$Patch of(ReferenceQueue<?> queue) {
        return (ReferenceQueue$Patch) (Object) queue;
    }
}
