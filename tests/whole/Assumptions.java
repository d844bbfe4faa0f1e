// rule: -assumenosideeffects class Assumptions$Log { *; }
// gone: discarded
import static check.Check.*;

/** A wildcard in `-assumenosideeffects` also matches what `Object` declares, whose calls must stay. */
public class Assumptions {
    static class Log {
        static int lines;
        static void debug(String text) { lines += text.length(); }
    }

    public static void main(String[] args) throws InterruptedException {
        Log.debug("discarded");
        Log.debug(note("the argument is still evaluated", "text"));
        Object lock = opaque(new Object());
        attempt(() -> lock.notify());
        attempt(() -> lock.wait(1));
        Log log = opaque(new Log());
        attempt(() -> log.notifyAll());
        opaque(new Object() {
            @Override
            public String toString() { return note("toString", ""); }
        }).toString();
    }
}
