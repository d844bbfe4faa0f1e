/** After `main` throws, other threads finish, daemons do not, the hooks run, and the status is 1. */
public class UncaughtInMain {
    static void after(Thread other, String text) {
        try {
            other.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        System.out.println(text);
    }

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.isDaemon());
        Thread daemon = new Thread(() -> after(Thread.currentThread(), "never"));
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> after(main, "outlived main")).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.setErr(System.out);
        RuntimeException failure = new IllegalStateException("outer", new Error("cause"));
        failure.addSuppressed(new Exception("suppressed"));
        throw failure;
    }
}
