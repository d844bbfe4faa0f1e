package java.lang.management;

public class ThreadInfo$Patch {
    /** Stands for the private constructor that HotSpot calls. */
    public ThreadInfo$Patch(Thread thread, int status, Object lock, Thread lockOwner, long blockedCount, long blockedTime,
            long waitedCount, long waitedTime, StackTraceElement[] trace) {}
}
