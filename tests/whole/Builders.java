// release: 8
import static check.Check.*;

/** Chains of string builders, as javac writes them for Java 8, folded across inlined methods. */
public class Builders {
    static class Loud {
        int calls;
        @Override
        public String toString() { return note("toString", "loud" + calls++); }
    }
    static class Nothing {
        @Override
        public String toString() { return null; }
    }
    static StringBuilder kept;

    static char letter() { return 'a'; }
    static byte small() { return (byte) 200; }
    static boolean yes() { return true; }
    static String none() { return null; }
    static char[] noChars() { return null; }
    static float tenth() { return 0.1f; }
    static double awkward() { return 2e23; }
    static String half() { return "\ud83d"; }
    static int minus() { return -1; }
    static void adds(StringBuilder builder) { builder.append("added"); }

    static void codes(String text) { show(text.chars().boxed().collect(java.util.stream.Collectors.toList())); }

    public static void main(String[] args) {
        show("" + letter() + (int) letter() + (letter() + 1) + (char) (letter() + 1) + small() + yes() + none());
        show("" + tenth() + (double) tenth() + awkward() + -0.0 * minus() + Long.MIN_VALUE * minus() + 1e7f * minus());
        codes(half() + "\ude00" + half() + '\0' + "\u0001" + opaque("") + "\u0002");
        show(("a" + letter() == "aa") + " " + (none() + "" == "null") + (opaque("x") + "" == "x"));
        Loud loud = new Loud();
        show("" + loud + note("between", loud.calls) + loud + new Nothing());
        String unused = "unused" + loud;
        new StringBuilder().append(loud);
        attempt(() -> new StringBuilder(none()));
        attempt(() -> new StringBuilder(minus()));
        attempt(() -> new StringBuilder().append(noChars()));
        attempt(() -> new StringBuilder().append("abc", 2, minus()));
        attempt(() -> "abc".substring(minus()));
        show(new StringBuilder(letter()).append(1).toString() + new StringBuilder("abc").capacity());
        char[] chars = {'x'};
        StringBuilder mutable = new StringBuilder("m"), early = new StringBuilder().append(chars).append(mutable);
        chars[0] = 'y';
        mutable.append("n");
        show(early.toString());

        StringBuilder twice = new StringBuilder("a"), alias = twice.append("b");
        String first = twice.toString();
        adds(alias);
        show(first + twice.append(twice).toString());
        kept = new StringBuilder().append("kept");
        kept.append(1).setLength(3);
        show(kept);
        StringBuilder partial = new StringBuilder();
        try {
            partial.append("before").append(1 / opaque(0)).append("after");
        } catch (ArithmeticException e) {
            show(partial.toString());
        }
        StringBuilder looped = new StringBuilder("[");
        for (int i = 0; i < opaque(3); i++) if (i != 1) looped.append(i).append(',');
        show(looped.append(']').toString() + new StringBuffer().append(letter()).reverse().insert(0, yes()));
    }
}
