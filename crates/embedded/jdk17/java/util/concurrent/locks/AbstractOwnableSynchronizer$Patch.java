package java.util.concurrent.locks;

public abstract class AbstractOwnableSynchronizer$Patch {
    /** Null unless it is a synchronizer that a thread owns. */
    public static Thread ownerOf(Object blocker) {
        return blocker instanceof AbstractOwnableSynchronizer synchronizer ? synchronizer.getExclusiveOwnerThread() : null;
    }
}
