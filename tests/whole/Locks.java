import static check.Check.*;

/** Distinct locks stay distinct and shared ones shared, whatever is inlined, merged, made static or replaced. */
public class Locks {
    static class Left {
        static synchronized void hold(Runnable inside) { inside.run(); }
        static synchronized boolean holdsOwn() { return Thread.holdsLock(Left.class); }
    }
    static class First {
        static synchronized void hold(Runnable inside) { inside.run(); }
    }
    static class Second {
        static synchronized void enter() { show("second entered"); }
    }
    static class Parent {
        static synchronized void hold(Runnable inside) { inside.run(); }
    }
    static class Child extends Parent {
        static synchronized void enter() { show("child entered"); }
    }
    static class TokenA {}
    static class TokenB {}
    enum Mode { ON, OFF }

    static final class Counter {
        static int total;
        int count;

        synchronized void ignoresThis(Runnable inside) { inside.run(); }
        synchronized void add() { int old = count; Thread.yield(); count = old + 1; }
        synchronized int fails(int n) { return 1 / n; }
        synchronized void wakes() { notifyAll(); }
        static synchronized void addToTotal() { int old = total; Thread.yield(); total = old + 1; }
    }

    static volatile boolean stop;
    static int published;

    static void inOtherThread(Runnable action) {
        Thread thread = new Thread(action);
        thread.setDaemon(true);
        thread.start();
        try {
            thread.join(10_000);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        show(thread.isAlive() ? "blocked" : "ended");
    }

    static boolean stopped() { return stop; }

    public static void main(String[] args) throws InterruptedException {
        First.hold(() -> inOtherThread(() -> Second.enter()));
        Parent.hold(() -> inOtherThread(() -> Child.enter()));
        show(opaque(new Child()) != null);
        Left.hold(() -> show(Thread.holdsLock(Left.class) + " " + Thread.holdsLock(Locks.class)));
        show(Left.holdsOwn());
        synchronized (TokenA.class) { show(Thread.holdsLock(TokenB.class)); }
        synchronized (Mode.ON) { show(Thread.holdsLock(Mode.ON) + " " + Thread.holdsLock(Mode.OFF)); }

        Counter counter = new Counter();
        counter.ignoresThis(() -> show(Thread.holdsLock(counter)));
        attempt(() -> counter.fails(opaque(0)));
        show(Thread.holdsLock(counter));
        attempt(() -> new Counter().wakes());
        attempt(() -> new Counter().notify());
        attempt(() -> ((Counter) opaque(null)).add());

        Runnable adder = () -> {
            while (!stopped()) Thread.onSpinWait();
            show(published);
            for (int i = 0; i < 100; i++) { counter.add(); Counter.addToTotal(); }
        };
        Thread a = new Thread(adder), b = new Thread(adder);
        a.start();
        b.start();
        published = 7;
        stop = true;
        a.join();
        b.join();
        show(counter.count + " " + Counter.total);
    }
}
