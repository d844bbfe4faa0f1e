import java.util.logging.Logger;

public class Logs extends Logger {
    Logs() {
        super("logs", null);
    }

    @Override
    public void fine(String message) {
        System.out.println("fine: " + message);
    }

    @Override
    public void info(String message) {
        System.out.println("info: " + message);
    }

    static long price() {
        return 1;
    }

    public static void main(String[] arguments) {
        Logs log = new Logs();
        log.fine("a secret");
        try {
            log.fine("another secret");
        } catch (RuntimeException e) {
            log.info("unreachable");
        }
        synchronized (log) {
            log.fine("a third secret");
        }
        log.info("price " + price());
    }
}
