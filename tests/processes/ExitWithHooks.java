/** `System.exit` from any thread runs the hooks, skips `finally`, and gives its status. */
public class ExitWithHooks {
    public static void main(String[] args) throws InterruptedException {
        Runtime runtime = Runtime.getRuntime();
        Thread removed = new Thread(() -> System.out.println("never"));
        runtime.addShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> {
            try {
                runtime.addShutdownHook(new Thread());
            } catch (IllegalStateException e) {
                System.out.print("hook: " + e.getMessage());
                System.out.flush();
            }
        }));
        System.out.println(runtime.removeShutdownHook(removed));
        Thread exiting = new Thread(() -> {
            try {
                System.exit(7);
            } finally {
                System.out.println("never");
            }
        });
        exiting.start();
        exiting.join();
    }
}
