import static check.Check.*;

/** A static may be read while it is still zero, and an initializer may fail. */
public class InitializerCycles {
    static class Hen { static int seen = Egg.seen + 1; static int value = 10; static final Object OBJECT = new Object(); }
    static class Egg { static int seen = Hen.value + 1; static boolean wasNull = Hen.OBJECT == null; }

    static class Early {
        static final int BEFORE = peek();
        static int value = 7;
        static String text = "text";
        static int peek() { show(text); return value; }
    }

    static class Singleton {
        static final Singleton INSTANCE = new Singleton();
        static int size = 3;
        static final int[] TABLE = {1, 2, 3};
        final int copy = size;
        final boolean sawItself = INSTANCE != null;
        Singleton() { attempt(() -> show(TABLE.length)); }
    }

    static class Parent { static final Object DEFAULT = new Child(); static int late = 1; }
    static class Child extends Parent {
        static int own = 2;
        Child() { show("child sees " + own + " " + late); }
    }

    static class ThroughLibrary {
        static final String TEXT = String.valueOf(new Object() {
            @Override
            public String toString() { return "number " + number; }
        });
        static int number = 8;
    }

    static class Twice { static int value = 1; static { show(get()); value = 2; } static int get() { return value; } }
    static class Overwritten { static int value = 1; }
    static class Overwrites { static { Overwritten.value = 2; } static void touch() {} }

    enum Planet {
        NEAR, FAR;
        final boolean sawNear = near() != null;
        static Planet near() { return NEAR; }
    }

    static class Fails { static int value = 4; static { if (opaque(true)) throw new IllegalStateException("fails"); } static void nothing() {} }
    static class FailsBelow extends Fails { static int get() { return 1; } }
    static class Divides { static int zero; static int unread = 1 / zero; static void nothing() {} }
    static class Allocates { static int size = -1; static int[] unread = new int[size]; static void nothing() {} }
    static class Stores { static Object[] unread = new String[1]; static { unread[0] = 1; } static void nothing() {} }

    /** An instance outlives its class's failure. Its methods run, but the statics are out of reach. */
    static Survivor survivor;
    static final class Survivor {
        static int field = 1;
        static { survivor = new Survivor(); if (opaque(true)) throw new IllegalStateException("survivor"); }
        int ignoresThis(int n) { return n < 1 ? n : ignoresThis(n - 1) + 2; }
    }

    static void outcome(Action action) {
        try {
            action.run();
            show("no error");
        } catch (ExceptionInInitializerError e) {
            trace(e);
        } catch (Throwable e) {
            show("failed before: " + (e instanceof NoClassDefFoundError));
        }
    }

    public static void main(String[] args) {
        show(Hen.seen + " " + Egg.seen + " " + Hen.value + " " + Egg.wasNull);
        show(Early.BEFORE + " " + Early.peek());
        show(Singleton.INSTANCE.copy + " " + Singleton.INSTANCE.sawItself + " " + new Singleton().copy);
        new Child();
        show(ThroughLibrary.TEXT + " " + ThroughLibrary.number);
        show(Twice.get());
        show(Overwritten.value);
        Overwrites.touch();
        show(Overwritten.value);
        show(Planet.NEAR.sawNear + " " + Planet.FAR.sawNear);
        for (int round = 0; round < 2; round++) {
            outcome(() -> Fails.nothing());
            outcome(() -> show(Fails.value));
            outcome(() -> show(FailsBelow.get()));
            outcome(() -> Divides.nothing());
            outcome(() -> Allocates.nothing());
            outcome(() -> Stores.nothing());
        }
        outcome(() -> show(Survivor.field));
        outcome(() -> show(survivor.ignoresThis(opaque(3))));
    }
}
