import java.util.concurrent.*;

/** Joining a task that failed in another thread throws a new exception of the same class, if it can make one. */
public class JoinedFailures {
    public static class Wrapping extends RuntimeException {
        public Wrapping(Throwable cause) {
            super("wrapping", cause);
        }
    }

    static class Closed extends RuntimeException {}

    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        for (RuntimeException thrown : new RuntimeException[] {new ArithmeticException(), new Wrapping(null), new Closed()}) {
            ForkJoinTask<?> task = pool.submit((Runnable) () -> {
                throw thrown;
            });
            // Joining at once could run the task in this thread.
            while (!task.isDone()) {
                Thread.sleep(1);
            }
            try {
                task.join();
            } catch (RuntimeException e) {
                System.out.println((e.getClass() == thrown.getClass()) + " " + (e == thrown) + " " + (e.getCause() == thrown));
            }
        }
        pool.shutdown();
    }
}
