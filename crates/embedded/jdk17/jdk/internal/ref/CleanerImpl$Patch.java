package jdk.internal.ref;

import java.lang.ref.Cleaner;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.ReferenceQueue$Patch;
import java.util.concurrent.ThreadFactory;

/** Without a thread factory, a cleaner's thread starts when there is first something to clean. */
final class CleanerImpl$Patch {
    ReferenceQueue<Object> queue;

    public void start(Cleaner cleaner, ThreadFactory factory) {
        // This keeps the list from being empty, and so the thread from ending, while the cleaner is reachable.
        new CleanerImpl.CleanerCleanable(cleaner);
        Runnable service = (Runnable) (Object) this;
        if (factory != null) {
            Thread thread = factory.newThread(service);
            thread.setDaemon(true);
            thread.start();
            return;
        }
        IdleCleaners.add(service, ReferenceQueue$Patch.of(queue));
    }
}
