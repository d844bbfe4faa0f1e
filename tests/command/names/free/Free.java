package names.free;

/** Nothing holds these in their package, but they need to share one. */
public class Free {
    private static int secret = 13;

    public static String run() {
        Shape shape = new Square();
        return Mate.peek() + " " + shape.sides() + " " + new Guarded().guarded();
    }

    public static class Mate { public static int peek() { return secret; } }
    public static class Guarded { protected int guarded() { return 14; } }
    public sealed interface Shape permits Square { int sides(); }
}

final class Square implements Free.Shape {
    public int sides() { return 4; }
}
