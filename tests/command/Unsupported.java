package sample;

/** Reaches things that an executable cannot do, and prints the error of each. */
public class Unsupported {
    interface Action { void run() throws Throwable; }

    static class Loader extends ClassLoader {
        Class<?> defineFromBytes() {
            return defineClass("Made", new byte[10], 0, 10);
        }
    }

    static native void foreign();

    static native void neverReached();

    static void onTheWay() {
        foreign();
    }

    public static void main(String[] args) throws Throwable {
        for (Action action : new Action[] {Unsupported::onTheWay, () -> new Loader().defineFromBytes()}) {
            try {
                action.run();
            } catch (Error e) {
                System.out.println(e);
            }
        }
    }
}
