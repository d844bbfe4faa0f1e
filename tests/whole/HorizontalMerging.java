import static check.Check.*;

import java.util.HashSet;
import java.util.List;
import java.util.RandomAccess;

/** Siblings of one shape, which the program tells apart in one way each. */
public class HorizontalMerging {
    static class Tested { int value = opaque(1); }
    static class TestedTwin { int value = opaque(2); }
    static class Cast { int value = opaque(3); }
    static class CastTwin { int value = opaque(4); }
    static class Stored {}
    static class StoredTwin {}
    static class Caught extends RuntimeException { Caught() { super("caught"); } }
    static class CaughtTwin extends RuntimeException { CaughtTwin() { super("twin"); } }
    static class Marked implements RandomAccess {}
    static class MarkedTwin {}
    static class Cloned implements Cloneable { Object copy() throws Exception { return clone(); } }
    static class ClonedTwin { Object copy() throws Exception { return clone(); } }

    static class Compared {
        @Override
        public boolean equals(Object other) { return getClass() == other.getClass(); }
        @Override
        public int hashCode() { return 0; }
    }
    static class ComparedLeft extends Compared {}
    static class ComparedRight extends Compared {}

    /** These may merge, if each call still finds its body. */
    interface Named { default String name() { return "default"; } }
    abstract static class Node implements Named {
        Node() { show("made " + kind()); }
        String kind() { return "node"; }
        abstract int value();
    }
    static class Literal extends Node {
        final int value;
        Literal(int value) { this.value = value; }
        int value() { return value; }
        String kind() { return "literal"; }
        public String toString() { return "literal " + value; }
    }
    static class Negation extends Node {
        final int value;
        Negation(int value) { this.value = -value; }
        int value() { return 100 / value; }
        public String name() { return "negation<" + super.name(); }
    }
    static class Text extends Node {
        final String value;
        Text(String value) { this.value = value; }
        synchronized int value() { return Thread.holdsLock(this) ? value.length() : -1; }
        String kind() { return "text<" + super.kind(); }
        public boolean equals(Object other) { return true; }
    }
    static class Pair extends Node {
        final Node left, right;
        Pair(Node left, Node right) { this.left = left; this.right = right; }
        int value() { return left.value() + right.value(); }
    }

    interface Left { default String side() { return "left"; } }
    interface Right { default String side() { return "right"; } }
    static class OnLeft implements Left {}
    static class OnRight implements Right {}

    static class FirstStatics { static int count = note("first", 1); static int next(int n) { return n > 0 ? next(n - 1) : count++; } }
    static class SecondStatics { static int count = note("second", 10); static int next(int n) { return n > 0 ? next(n - 1) : count++; } }

    public static void main(String[] args) {
        for (Object each : opaque(new Object[] {new Tested(), new TestedTwin()})) show(each instanceof Tested);
        for (Object each : opaque(new Object[] {new Cast(), new CastTwin()})) attempt(() -> show(((Cast) each).value));
        Object[] array = opaque(new Stored[1]);
        for (Object each : opaque(new Object[] {new Stored(), new StoredTwin()})) attempt(() -> array[0] = each);
        for (RuntimeException each : List.of(new Caught(), new CaughtTwin())) {
            attempt(() -> { try { throw each; } catch (Caught e) { show("handled"); } });
        }
        for (Object each : opaque(new Object[] {new Marked(), new MarkedTwin()})) show(each instanceof RandomAccess);
        attempt(() -> opaque(new Cloned()).copy());
        attempt(() -> opaque(new ClonedTwin()).copy());
        show(new HashSet<>(List.of(new ComparedLeft(), new ComparedRight(), new ComparedLeft())).size());

        for (int n = 0; n < 2; n++) {
            Node[] nodes = {new Literal(n), new Negation(n), new Text("abc"), new Pair(new Literal(2), new Negation(n))};
            for (Node each : nodes) {
                attempt(() -> show(each.kind() + each.name() + each.equals("") + each.value()));
                show(each.toString().startsWith("literal"));
            }
        }
        for (Left each : List.of(new OnLeft(), new Left() { public String side() { return "own"; } })) show(each.side());
        for (Right each : List.of(new OnRight(), new Right() { public String side() { return "own"; } })) show(each.side());
        show(FirstStatics.next(opaque(1)));
        show(SecondStatics.next(opaque(1)) + FirstStatics.next(opaque(1)));
    }
}
