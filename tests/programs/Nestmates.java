import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Private members that nested classes and lambdas use. */
public class Nestmates {
    private static long total;
    private static String onlyRead = "read";
    private double ratio = 0.5;
    private int unshared;

    private Nestmates() {}

    private static String join(String... parts) { return String.join("+", parts); }

    private String describe(long number, char letter) { return "" + number + letter + unshared++; }

    static class Parent {
        private final String name;

        private Parent(String name) { this.name = name; }

        private String who() { return "parent " + name; }

        Supplier<String> later() { return () -> who(); }
    }

    /** Its private methods, and its lambda's body, have the names of its superclass's. */
    static class Child extends Parent {
        private Child(int number) { super("of " + number); }

        private String who() { return "child"; }

        Supplier<String> later() { return () -> who() + " after " + super.later().get() + " " + super.who(); }
    }

    class Inner {
        String use() {
            ratio *= 3;
            total += 1L << 33;
            return describe(total, 'x') + " " + ratio + " " + join(onlyRead, "b");
        }

        Supplier<String> reference() { return Nestmates::join; }
    }

    /** Another thread runs its lambdas while it is being initialized. */
    static class Singleton {
        static final Singleton INSTANCE = new Singleton();
        private int count;

        private Singleton() {
            await(() -> count++);
            await(this::bump);
        }

        private void bump() { count += 10; }
    }

    static void await(Runnable task) {
        Thread thread = new Thread(task);
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void references() {
        Function<String, Parent> make = Parent::new;
        IntFunction<Child> makeChild = Child::new;
        Function<Parent, String> who = Parent::who;
        System.out.println(who.apply(make.apply("a")) + ", " + who.apply(makeChild.apply(1)));
        try {
            System.out.println(who.apply(null));
        } catch (NullPointerException e) {
            System.out.println("no receiver");
        }
    }

    public static void main(String[] args) {
        Inner inner = new Nestmates().new Inner();
        System.out.println(inner.use() + inner.use() + inner.reference().get());
        Child child = new Child(2);
        System.out.println(child.later().get() + ", " + ((Parent) child).who() + ", " + ((Parent) child).name);
        references();
        System.out.println(Singleton.INSTANCE.count);
    }
}
