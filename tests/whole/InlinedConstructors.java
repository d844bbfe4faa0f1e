import static check.Check.*;

/** Inlining in and around constructors: uninitialized objects, final fields, and fields read before they are set. */
public class InlinedConstructors {
    static int guarded(int n) {
        try { return 12 / n; } catch (ArithmeticException e) { return -1; }
    }

    static int looping(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += i;
        return sum;
    }

    static int guardedBeforeSuper(int n) {
        try { return 24 / n; } catch (ArithmeticException e) { return -2; }
    }

    static int loopingBeforeSuper(int n) {
        while (n > 1 && n % 2 == 0) n /= 2;
        return n;
    }

    static synchronized int lockedBeforeSuper(int n) { return n + 1; }
    static int refuse() { throw new IllegalArgumentException("refused"); }

    static class Base {
        final int value;
        Base(int value) { this.value = value; describe(); }
        Base(int value, long unused) { this(value + 1); }
        Base(long other) { this((int) other, 0L); }
        void describe() {}
    }

    static class Early extends Base {
        final int constant;
        final String text;
        int counted = 5;

        Early(int n) {
            super(guardedBeforeSuper(n) + loopingBeforeSuper(n) + lockedBeforeSuper(n));
            constant = 42;
            text = "set";
        }

        @Override
        void describe() { show(constant + " " + text + " " + counted); counted = 9; }
    }

    static class Refusing extends Base {
        Refusing() { super(refuse()); }
        Refusing(boolean early) { super(early ? refuse() : 1); show("made"); }
    }

    static class Escaping {
        static Escaping last;
        int stage;

        Escaping(int n) {
            last = this;
            stage = 1;
            stage = 2 / n;
        }
    }

    /** Without their unused parameters, these constructors would have one descriptor. */
    static class Overloaded {
        final String which;
        Overloaded() { which = "none"; }
        Overloaded(int unused) { which = "int"; }
        Overloaded(String unused) { which = "string"; }
        Overloaded(String unused, int alsoUnused) { which = "both"; }
    }

    static class SameFields {
        final int a, b;
        SameFields(int a, int b) { this.a = a; this.b = b; }
    }
    static class Swapped extends SameFields {
        Swapped(int a, int b) { super(b, a); }
    }

    final int captured = opaque(4);
    class Inner extends Base {
        Inner() { super(captured); }
        @Override
        void describe() { show("outer is set already: " + captured); }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            int n = opaque(i);
            show(new Base(new Base(n > 1 ? guarded(n) : looping(n + 3)).value).value);
            show(new Base((long) n).value);
            Early early = new Early(n * 2);
            early.describe();
            show(early.value);
            attempt(() -> new Refusing(n == 1));
            attempt(() -> new Escaping(n));
            show(Escaping.last.stage);
            show(new Swapped(n, 7).a + " " + new SameFields(n, 7).a + " " + new Swapped(n, 8).b);
            Overloaded[] all = {new Overloaded(), new Overloaded(n), new Overloaded("x" + n), new Overloaded("y", n)};
            for (Overloaded each : opaque(all)) show(each.which);
        }
        attempt(() -> new Refusing());
        Base local = new Base(1) {
            @Override
            void describe() { show("captured already: " + args.length); }
        };
        show(new InlinedConstructors().new Inner().value + local.value);
        InlinedConstructors none = opaque(null);
        attempt(() -> none.new Inner());
    }
}
