import static check.Check.*;

/** A call that is inlined or made static still throws on null: after its arguments, and before its body. */
public class NullReceivers {
    static final class Tool {
        int field = 3;

        int ignoresThis(int n) { return n + 1; }
        void empty() {}
        void effectFirst(Object argument) { show("body"); field++; }
        int constant() { return 7; }
        int otherFirst(Tool other) { return other.field / opaque(0) + field; }
        int onOnePath(boolean uses) { return uses ? field : 0; }
        int catches() {
            try {
                return field;
            } catch (NullPointerException e) {
                return -1;
            }
        }
    }

    interface Single { int get(); }
    static final class Only implements Single {
        public int get() { return 5; }
    }

    static final class NeverMade {
        int field;
        int get(Object argument) { return field; }
    }
    interface NeverImplemented { void run(); }
    static NeverMade neverWritten;
    static NeverImplemented neverImplemented;

    static Tool tool(int n) { return n == 0 ? null : new Tool(); }

    public static void main(String[] args) {
        for (int i = 0; i < 2; i++) {
            int n = opaque(i);
            attempt(() -> show(tool(n).ignoresThis(note("argument", 1))));
            attempt(() -> tool(n).empty());
            attempt(() -> tool(n).effectFirst(note("argument", "")));
            attempt(() -> tool(n).constant());
            attempt(() -> tool(n).otherFirst(new Tool()));
            attempt(() -> show(tool(n).onOnePath(false)));
            attempt(() -> show(tool(n).catches()));
            attempt(() -> show((n == 0 ? null : (Single) new Only()).get()));
            attempt(() -> {
                Tool tool = tool(n);
                java.util.function.IntSupplier bound = tool::constant;
                show("bound");
            });
        }
        attempt(() -> show(neverWritten.get(note("argument", ""))));
        attempt(() -> show(neverWritten.field));
        attempt(() -> neverWritten.field = note("value", 1));
        attempt(() -> neverImplemented.run());
        attempt(() -> show(opaque((Object) "text") instanceof NeverMade));
        attempt(() -> show((NeverMade) opaque((Object) "text")));
        attempt(() -> show((NeverMade) opaque((Object) null)));
        attempt(() -> show((NeverImplemented) opaque((Object) "text")));
        attempt(() -> show(new NeverMade[2].length));
    }
}
