import java.util.concurrent.CountDownLatch;

/** Class initialization (JVMS 5.5) across threads, in cycles, through interfaces and after a failure. */
public class InitializationRaces {
    static final CountDownLatch ENTERED = new CountDownLatch(1);

    static int note(String text) {
        System.out.println(text);
        return text.length();
    }

    static class Slow {
        static int value;

        static {
            ENTERED.countDown();
            try {
                Thread.sleep(30);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = note("Slow, once");
        }
    }

    static class Hen { static int size = Egg.size + note("Hen"); }

    static class Egg { static int size = Hen.size + note("Egg sees " + Hen.size); }

    interface Plain { int MARK = note("Plain"); }

    interface WithDefault {
        int MARK = note("WithDefault");

        default void method() {}
    }

    static class Parent { static int mark = note("Parent"); }

    static class Child extends Parent implements Plain, WithDefault { static { note("Child"); } }

    static class Broken { static int value = 1 / (note("Broken") - 6); }

    static class BrokenChild extends Broken { static { note("never"); } }

    public static void main(String[] args) throws Exception {
        int[] seen = new int[1];
        Thread first = new Thread(() -> seen[0] = Slow.value);
        first.start();
        ENTERED.await();
        int value = Slow.value;
        first.join();
        note(value + " " + seen[0] + " " + Hen.size + " " + Egg.size);

        note(new Child[1].length + " " + Child.class.getSimpleName() + " " + Child.mark);
        new Child();
        for (Runnable use : new Runnable[] {() -> new BrokenChild(), () -> Broken.value++, () -> new BrokenChild()}) {
            try {
                use.run();
            } catch (ExceptionInInitializerError e) {
                note(e + " " + e.getCause());
            } catch (NoClassDefFoundError e) {
                note(e.toString());
            }
        }
    }
}
