import java.util.concurrent.locks.LockSupport;

/** Starting and joining, `wait` and `notify`, parking, interrupts, states and thread locals. */
public class Threads {
    interface Blocking { void run() throws InterruptedException; }

    static final Object LOCK = new Object();
    static int turn;
    static long total;
    static volatile boolean released;

    static Thread start(Blocking work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                System.out.println(e + " " + Thread.interrupted());
            }
        }, "worker");
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static void interruptIn(Thread.State state, Blocking work) throws InterruptedException {
        Thread thread = start(work);
        await(thread, state);
        thread.interrupt();
        thread.join();
    }

    static void takeTurns(int own) throws InterruptedException {
        for (int i = 0; i < 30; i++) {
            synchronized (LOCK) {
                synchronized (LOCK) {
                    while (turn % 3 != own) LOCK.wait();
                }
                total = total * 31 + own + turn++;
                LOCK.notifyAll();
            }
        }
    }

    static synchronized void add(int amount) {
        if (amount % 100 == 0) throw new IllegalArgumentException();
        total += amount;
    }

    static void addMany() {
        for (int i = 0; i < 1000; i++) {
            try {
                add(i);
            } catch (IllegalArgumentException e) {
                Thread.yield();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (Thread each : new Thread[] {start(() -> takeTurns(2)), start(() -> takeTurns(1)), start(() -> takeTurns(0))}) each.join();
        for (Thread each : new Thread[] {start(Threads::addMany), start(Threads::addMany), start(Threads::addMany)}) each.join();
        System.out.println(turn + " " + total);

        interruptIn(Thread.State.TIMED_WAITING, () -> Thread.sleep(60_000));
        interruptIn(Thread.State.WAITING, Thread.currentThread()::join);
        interruptIn(Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
            synchronized (LOCK) { LOCK.wait(); }
        });
        Thread parked = start(() -> {
            while (!released) LockSupport.park(LOCK);
        });
        await(parked, Thread.State.WAITING);
        released = true;
        LockSupport.unpark(parked);
        parked.join();
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkNanos(1000);

        Thread blocked;
        int hash = LOCK.hashCode();
        synchronized (LOCK) {
            LOCK.wait(1);
            blocked = start(() -> { synchronized (LOCK) { System.out.println("entered " + (LOCK.hashCode() == hash)); } });
            await(blocked, Thread.State.BLOCKED);
            System.gc();
            System.out.println("leaving");
        }
        blocked.join();
        System.out.println(blocked.getState() + " " + blocked.isAlive() + " " + new Thread().getState());
        for (Blocking misuse : new Blocking[] {LOCK::notify, LOCK::wait, blocked::start, () -> Thread.sleep(-1)}) {
            try {
                misuse.run();
            } catch (RuntimeException e) {
                System.out.println(e.getClass().getName());
            }
        }

        ThreadLocal<String> own = ThreadLocal.withInitial(() -> "initial"), inherited = new InheritableThreadLocal<>();
        own.set("parent's");
        inherited.set("parent's");
        Thread failing = new Thread(() -> { throw new IllegalStateException(own.get() + " " + inherited.get()); }, "failing");
        failing.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " " + e));
        failing.start();
        failing.join();
    }
}
