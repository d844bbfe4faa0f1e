import static check.Check.*;

/** An initializer waits for a thread that uses other classes. If they became one class, it would wait forever. */
public class InitializerThreads {
    static class Helper { static int twice(int n) { return n < 1 ? 0 : twice(n - 1) + 2; } }
    static class Table { static final int[] VALUES = {1, 2, 3}; }
    static class Noisy { static { show("Noisy"); } static void touch() {} }
    static class Task implements Runnable {
        public void run() {
            show(Helper.twice(opaque(2)) + Table.VALUES[opaque(1)]);
            Noisy.touch();
        }
    }

    static class Waits {
        static boolean ended;
        static {
            Thread thread = new Thread(new Task());
            thread.setDaemon(true);
            thread.start();
            try {
                thread.join(10_000);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            ended = !thread.isAlive();
        }
    }

    public static void main(String[] args) {
        show(Waits.ended);
    }
}
