import java.lang.management.*;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** What the platform's beans say of threads, a deadlock, the heap and the process. */
public class Management {
    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
    }

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void deadlock(ThreadMXBean threads) throws InterruptedException {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch hasMonitor = new CountDownLatch(1);
        Thread first = start("first", () -> {
            synchronized (monitor) {
                hasMonitor.countDown();
                while (!lock.isLocked()) {
                    Thread.yield();
                }
                lock.lock();
            }
        });
        hasMonitor.await();
        System.out.println(Arrays.toString(threads.findDeadlockedThreads()));
        Thread second = start("second", () -> {
            lock.lock();
            synchronized (monitor) {
                System.out.println("never");
            }
        });
        await(first, Thread.State.WAITING);
        await(second, Thread.State.BLOCKED);
        long[] ids = threads.findDeadlockedThreads();
        Arrays.sort(ids);
        for (ThreadInfo info : threads.getThreadInfo(ids)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + info.getLockInfo().getClassName()
                    + " " + info.getLockOwnerName() + " " + (info.getBlockedCount() + info.getWaitedCount() > 0));
        }
        System.out.println(Arrays.toString(threads.findMonitorDeadlockedThreads()));
    }

    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += collector.getCollectionCount();
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long started = threads.getTotalStartedThreadCount();
        long time = threads.getCurrentThreadCpuTime();
        deadlock(threads);
        System.out.println(threads.getTotalStartedThreadCount() >= started + 2 && threads.getDaemonThreadCount() >= 2);
        System.out.println(threads.getCurrentThreadCpuTime() > time && threads.getThreadInfo(Long.MAX_VALUE) == null);

        long before = collections();
        byte[] held = new byte[4 << 20];
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println(collections() > before && heap.getUsed() >= held.length && heap.getUsed() <= heap.getMax());
        java.lang.ref.Reference.reachabilityFence(held);

        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getStartTime() <= System.currentTimeMillis() && runtime.getName().indexOf('@') > 0);
        var system = (com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getTotalMemorySize() > 0 && system.getOpenFileDescriptorCount() >= 3);
    }
}
