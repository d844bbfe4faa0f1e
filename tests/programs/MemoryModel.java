import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Another thread changes a field between two reads, with only a volatile, a lock or a handle to order them.
 * The spinning loops contain no call, which would be a barrier of its own.
 */
public class MemoryModel {
    static volatile int turn;
    static int plain;
    volatile long stamp;
    int data;
    boolean ready;
    final int[] cells = new int[1];

    static class Derived extends MemoryModel {}

    static Thread start(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static int acrossStaticVolatile(MemoryModel m) {
        int[] cells = m.cells;
        int before = plain + m.data + cells[0];
        turn = 1;
        while (turn != 2) {}
        return before * 1000 + plain + m.data + cells[0];
    }

    /** Neither first store is dead: the other thread reads it. */
    static void publishTwice(Derived m) {
        m.data = 5;
        m.stamp = 1;
        while (m.stamp == 1) {}
        m.data = 6;
    }

    static int acrossLock(MemoryModel m) {
        int before = m.data;
        turn = 3;
        boolean ready;
        do {
            synchronized (m) {
                ready = m.ready;
            }
        } while (!ready);
        return before * 1000 + m.data;
    }

    static int acrossHandle(MemoryModel m) throws ReflectiveOperationException {
        VarHandle data = MethodHandles.lookup().findVarHandle(MemoryModel.class, "data", int.class);
        m.data = 1;
        data.compareAndSet(m, 1, 2);
        int second = m.data;
        data.setRelease(m, 3);
        return second * 10 + m.data;
    }

    public static void main(String[] args) throws Exception {
        Derived m = new Derived();
        start(() -> {
            while (turn != 1) {}
            plain = 1;
            m.data = 20;
            m.cells[0] = 300;
            turn = 2;
        });
        System.out.println(acrossStaticVolatile(m));

        Thread reader = start(() -> {
            while (m.stamp != 1) {}
            plain = m.data;
            m.stamp = 2;
        });
        publishTwice(m);
        reader.join();
        System.out.println(plain + " " + m.data);

        start(() -> {
            while (turn != 3) {}
            synchronized (m) {
                m.data = 7;
                m.ready = true;
            }
        });
        System.out.println(acrossLock(m) + " " + acrossHandle(m));
    }
}
