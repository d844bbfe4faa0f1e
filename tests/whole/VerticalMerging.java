import static check.Check.*;

/** Classes and interfaces with one subtype, which clash with it or can be told from it. */
public class VerticalMerging {
    abstract static class Parent {
        int field = note("parent's field", 1);
        private final String secret = opaque("parent's secret");
        static int shared = opaque(1);
        Parent(int n) { show("parent " + n + " " + name(0)); }
        Parent() { this(-1); }
        String name(int n) { return n > 0 ? name(n - 1) : "parent"; }
        private String own(int n) { return n > 0 ? own(n - 1) : secret; }
        static String utility(int n) { return n > 0 ? utility(n - 1) : "parent's utility"; }
        String overloaded(Parent other) { return other == null ? overloaded(this) : "takes parent"; }
        String overloaded(Child other) { return other == null ? overloaded((Child) this) : "takes child"; }
        public String toString() { return own(opaque(1)) + super.equals(this); }
    }
    static class Child extends Parent {
        int field = note("child's field", 2);
        private final String secret = opaque("child's secret");
        static int shared = opaque(2);
        Child(int n) { super(n + 1); }
        Child() {}
        String name(int n) { return "child<" + super.name(0) + secret; }
        private String own(int n) { return n > 0 ? own(n - 1) : secret; }
        static String utility(int n) { return n > 0 ? utility(n - 1) : "child's utility"; }
        public String toString() { return own(opaque(1)) + super.toString() + field + super.field; }
    }

    interface Shape {
        int sides();
        default String describe(int n) { return n > 0 ? describe(n - 1) : secret() + sides(); }
        private String secret() { return opaque("sides "); }
        static Shape make() { return new Square(); }
    }
    static class Square implements Shape {
        public int sides() { return opaque(4); }
        public String describe(int n) { return "square " + Shape.super.describe(0); }
    }
    interface Upper { default int level(int n) { return n > 0 ? level(n - 1) : 1; } }
    interface Lower extends Upper { default int level(int n) { return Upper.super.level(0) + 1; } }
    static class OneLower implements Lower {}
    static class OtherLower implements Lower { public int level(int n) { return Lower.super.level(n) * 10; } }

    interface AlsoLambda { int get(); }
    static class OnlyClass implements AlsoLambda { public int get() { return 1; } }
    static class Made { String name() { return "made"; } }
    static class MadeBelow extends Made { String name() { return "below"; } }
    abstract static class Element {}
    static class OnlyElement extends Element {}
    abstract static class Token {}
    static class OnlyToken extends Token {}
    abstract static class Quiet { static int get(int n) { return n > 0 ? get(n - 1) : 3; } }
    static class Loud extends Quiet { static { show("Loud"); } }
    abstract static class Problem extends RuntimeException { Problem() { super("problem"); } }
    static class OnlyProblem extends Problem {}

    /** The verifier takes any object for an interface, but not for the class that replaces it. */
    interface Marked { int mark(); }
    static class Carrier {}
    static class OnlyMarked extends Carrier implements Marked { public int mark() { return opaque(5); } }
    static <T extends Carrier & Marked> int both(T value, int n) { return n > 0 ? both(value, n - 1) : value.mark(); }

    public static void main(String[] args) {
        int n = opaque(1);
        Child child = opaque(new Child(n));
        Parent parent = opaque(new Child());
        show(parent + " " + parent.name(n) + parent.field + child.field + Parent.shared++ + Child.shared++);
        show(Parent.utility(n) + Child.utility(n) + child.overloaded(parent) + parent.overloaded(child));
        Shape shape = opaque(Shape.make());
        show(shape.describe(n));
        for (Upper each : new Upper[] {new OneLower(), new OtherLower()}) show(each.level(n));
        for (AlsoLambda each : new AlsoLambda[] {new OnlyClass(), () -> 2}) show(each.get());
        for (Made each : new Made[] {new Made(), new MadeBelow()}) show(each.name() + (each instanceof MadeBelow));
        Object array = opaque(new Element[] {new OnlyElement()});
        show(array instanceof OnlyElement[]);
        attempt(() -> show(((OnlyElement[]) array).length));
        show(opaque(new OnlyToken()).getClass() == (Object) Token.class);
        show(Quiet.get(n));
        show(opaque(new Loud()) != null);
        try {
            throw new OnlyProblem();
        } catch (Problem e) {
            trace(e);
        }
        show(both(new OnlyMarked(), n));
    }
}
