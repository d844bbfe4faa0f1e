import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Which default method is selected, and when an interface is initialized. */
public class InterfaceMethods {
    static Object note(String text) {
        System.out.println(text);
        return text;
    }

    interface Top {
        default String name() { return "top"; }
        default long sum(long first, int... rest) { return first + rest.length; }
    }

    interface Left extends Top {
        default String name() { return "left of " + Top.super.name(); }
    }

    interface Right extends Top {}

    interface Again extends Top {
        String name();
    }

    static class Plain implements Top {}
    static class Diamond implements Right, Left {}
    static class Refined extends Plain implements Left {}
    static class Unchanged extends Refined implements Top, Right {}
    abstract static class Abstracted extends Plain implements Again {}

    static class Concrete extends Abstracted {
        public String name() { return "concrete"; }
    }

    static class Named {
        public String name() { return "class"; }
    }

    static class ClassWins extends Named implements Left {}

    static class Calling extends Plain implements Right {
        public String name() { return "calling " + super.name(); }
    }

    static class Through implements Right {
        public String name() { return "through " + Right.super.name(); }
    }

    interface Source<T> {
        T get();
        default Object twice() { return "" + get() + get(); }
    }

    interface Text extends Source<String> {
        default String get() { return "t"; }
        default String twice() { return "<" + Source.super.twice() + ">"; }
    }

    interface Secretive {
        private String secret(int number) { return "secret " + number; }
        private static String hidden() { return "hidden"; }
        default String tell() { return secret(1) + hidden(); }
        default Supplier<String> later(int number) { return () -> secret(number); }
        default Supplier<String> reference() { return Secretive::hidden; }
        static String ask(Secretive other) { return other.secret(3); }

        class Inside {
            static String peek(Secretive other) { return other.secret(4) + hidden(); }
        }
    }

    interface Countdown extends Iterator<Integer> {
        default void remove() { note("removed"); }

        default void forEachRemaining(Consumer<? super Integer> action) {
            note("counting down");
            Iterator.super.forEachRemaining(action);
        }
    }

    interface Sized {
        default int size() { return -1; }
        default String describe() { return "size " + size(); }
    }

    static class Listed extends ArrayList<String> implements Sized {}

    interface ByLength extends Comparator<String> {
        default int compare(String a, String b) { return a.length() - b.length(); }
    }

    interface Eager {
        Object FIELD = note("Eager");
        default void any() {}
    }

    interface Lazy extends Eager {
        Object FIELD = note("Lazy");
    }

    interface Second extends Lazy {
        Object FIELD = note("Second");
        private void any(int unused) {}
    }

    static class Base {
        static { note("Base"); }
    }

    static class Initialized extends Base implements Second {
        static { note("Initialized"); }
    }

    interface Statics {
        Object FIELD = note("Statics " + twice(2));
        static int twice(int value) { return 2 * value; }
    }

    interface Broken {
        int FIELD = Integer.parseInt("no");
        static void run() { note("ran"); }
    }

    /** Its initializer reaches the site whose lambda initializes it. */
    interface Reentrant {
        Reentrant FIRST = reentrant();
        int get();
        default int next() { return get() + 1; }
    }

    static Reentrant reentrant() { return () -> 5; }

    static void selection() {
        Top[] all = {new Plain(), new Diamond(), new Refined(), new Unchanged(), new Concrete(), new ClassWins(),
            new Calling(), new Through(), (Again) () -> "lambda"};
        for (Top top : all) note(top.name() + " " + top.sum(1L << 40, 1, 2));
        Source<String> source = new Text() {};
        note(source.get() + source.twice());
    }

    static void privateMethods() {
        Secretive secretive = new Secretive() {};
        note(secretive.tell() + secretive.later(2).get() + secretive.reference().get());
        note(Secretive.ask(secretive) + Secretive.Inside.peek(secretive));
        try {
            note(Secretive.ask(null));
        } catch (NullPointerException e) {
            note("no receiver");
        }
    }

    static void platform() {
        Iterator<Integer> countdown = new Countdown() {
            int left = 2;
            public boolean hasNext() { return left > 0; }
            public Integer next() { return left--; }
        };
        countdown.remove();
        countdown.forEachRemaining(System.out::println);
        note(new Listed().describe());
        List<String> words = new ArrayList<>(List.of("bb", "a", "ccc"));
        words.sort(new ByLength() {}.reversed());
        note(words.toString());
    }

    static void initialization() {
        new Initialized();
        note("before");
        note("" + Statics.twice(4));
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                Broken.run();
            } catch (LinkageError e) {
                note(e.getClass().getName());
            }
        }
        note(reentrant().next() + " " + Reentrant.FIRST.next());
    }

    public static void main(String[] args) {
        selection();
        privateMethods();
        platform();
        initialization();
    }
}
