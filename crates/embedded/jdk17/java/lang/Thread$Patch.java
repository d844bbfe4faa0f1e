package java.lang;

import java.security.AccessControlContext;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.cortado.Support;
import jdk.internal.cortado.Threads;
import jdk.internal.cortado.Traces;
import jdk.internal.misc.VM;

@SuppressWarnings("removal")
public class Thread$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    // Values of `threadStatus`. The runtime knows the finer states of a live thread.
    private static final int STATUS_ALIVE = 5;
    private static final int STATUS_TERMINATED = 2;

    private volatile String name;
    private int priority;
    private boolean daemon;
    /** The peer while the thread is alive, and otherwise 0. */
    private volatile long eetop;
    private Runnable target;
    private ThreadGroup group;
    private ClassLoader contextClassLoader;
    ThreadLocal.ThreadLocalMap inheritableThreadLocals;
    private long stackSize;
    private long tid;
    private volatile int threadStatus;
    private Object blockerLock;

    /** Until it is set, a null context loader stands for the system loader, which is made only if asked for. */
    private boolean hasContextLoader;

    static {
        int none = 0;
    }

    /** There is no parent if the thread is making its own Thread. */
    private Thread$Patch(ThreadGroup group, Runnable target, String name, long stackSize,
            AccessControlContext context, boolean inherits) {
        if (name == null) {
            throw new NullPointerException("name cannot be null");
        }
        Thread$Patch parent = of(Thread.currentThread());
        this.name = name;
        this.target = target;
        this.stackSize = stackSize;
        this.group = group == null ? parent.group : group;
        this.group.addUnstarted();
        blockerLock = new Object();
        tid = nextThreadID();
        priority = Math.min(parent == null ? Thread.NORM_PRIORITY : parent.priority, this.group.getMaxPriority());
        if (parent != null) {
            daemon = parent.daemon;
            contextClassLoader = parent.contextClassLoader;
            hasContextLoader = parent.hasContextLoader;
            if (inherits && parent.inheritableThreadLocals != null) {
                inheritableThreadLocals = ThreadLocal.createInheritedMap(parent.inheritableThreadLocals);
            }
        }
    }

    private static native long nextThreadID();

    private native void exit();

    private static Thread$Patch of(Thread thread) {
        return (Thread$Patch) (Object) thread;
    }

    /** Makes the Thread of a thread that is already running. */
    public static void attach(ThreadGroup group, String name, boolean daemon) {
        Thread$Patch self = new Thread$Patch(group, null, name, 0, null, false);
        Thread thread = (Thread) (Object) self;
        self.daemon = daemon;
        self.eetop = Threads.adopt(thread);
        self.threadStatus = STATUS_ALIVE;
        group.add(thread);
        Threads.count(daemon, 1);
    }

    /** The last thing that a thread does. It throws nothing. */
    public static void finish(Thread thread) {
        Thread$Patch self = of(thread);
        try {
            self.exit();
        } catch (Throwable ignored) {
            // The thread ends all the same, as on HotSpot.
        }
        synchronized (thread) {
            self.threadStatus = STATUS_TERMINATED;
            self.eetop = 0;
            // Whoever joins it finds it no longer counted.
            Threads.count(self.daemon, -1);
            thread.notifyAll();
        }
    }

    private void start0() {
        Threads.count(daemon, 1);
        long peer = Threads.reserve((Thread) (Object) this);
        if (peer != 0) {
            eetop = peer;
            threadStatus = STATUS_ALIVE;
            if (Threads.start(peer, stackSize)) {
                return;
            }
        }
        eetop = 0;
        threadStatus = 0;
        Threads.count(daemon, -1);
        throw new OutOfMemoryError(
                "unable to create native thread: possibly out of memory or process/resource limits reached");
    }

    public final boolean isAlive() {
        return eetop != 0;
    }

    public Thread.State getState() {
        long peer = eetop;
        int status = peer == 0 ? 0 : Threads.status(peer);
        // The peer of a thread that has just ended may be another's by now.
        return VM.toThreadState(peer != 0 && eetop == peer ? status : threadStatus);
    }

    public static void sleep(long millis) throws InterruptedException {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (millis == 0) {
            Thread.yield();
        } else {
            Threads.sleep(Threads.nanos(millis));
        }
        if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
    }

    private void interrupt0() {
        long peer = eetop;
        if (peer != 0) {
            Threads.interrupt(peer);
        }
    }

    /** 0 unless the thread is alive. */
    public static long peerOf(Thread thread) {
        return of(thread).eetop;
    }

    public static void unparkThread(Thread thread) {
        long peer = of(thread).eetop;
        if (peer != 0) {
            Threads.unpark(peer);
        }
    }

    public ClassLoader getContextClassLoader() {
        return hasContextLoader || contextClassLoader != null ? contextClassLoader : ClassLoader.getSystemClassLoader();
    }

    public void setContextClassLoader(ClassLoader loader) {
        contextClassLoader = loader;
        hasContextLoader = true;
    }

    public StackTraceElement[] getStackTrace() {
        Thread thread = (Thread) (Object) this;
        int[] addresses = thread == Thread.currentThread() ? Traces.capture(false) : Traces.captureOther(thread);
        return addresses == null || !isAlive() ? new StackTraceElement[0] : Traces.elements(addresses, null, false);
    }

    public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
        Map<Thread, StackTraceElement[]> traces = new HashMap<>();
        for (Thread thread : Threads.all()) {
            int[] addresses = Traces.captureOther(thread);
            if (addresses != null) {
                traces.put(thread, Traces.elements(addresses, null, false));
            }
        }
        return traces;
    }

    private void stop0(Object death) {
        if ((Object) this == Thread.currentThread()) {
            throw (ThreadDeath) death;
        }
        if (isAlive()) {
            throw Support.unsupported("Thread.stop");
        }
    }

    private void suspend0() {
        if (isAlive()) {
            throw Support.unsupported("Thread.suspend");
        }
    }

    private void resume0() {}

    /** HotSpot too ignores priorities on Linux. */
    private void setPriority0(int priority) {}

    private static void clearInterruptEvent() {}

    private void setNativeName(String name) {}
}
