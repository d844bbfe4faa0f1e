import sun.misc.Signal;

/** A signal reaches the program's handler, and SIGTERM runs the shutdown hooks. */
public class Terminated {
    public static void main(String[] args) throws InterruptedException {
        Signal.handle(new Signal("USR1"), signal -> {
            System.out.println("caught " + signal);
            Signal.raise(new Signal("TERM"));
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("USR1"));
        Thread.sleep(20_000);
        System.out.println("not terminated");
    }
}
