import static check.Check.*;

import java.util.List;

/** Sealed types still permit their subtypes after removal, merging and moves, and records keep their meaning. */
public class SealedRecords {
    sealed interface Shape permits Circle, Square, Unused, Polygon {}
    record Circle(double radius) implements Shape {}
    record Square(int side, String neverRead) implements Shape {}
    record Unused() implements Shape {}
    abstract static sealed class Polygon implements Shape permits Triangle { int corners() { return opaque(3); } }
    static non-sealed class Triangle extends Polygon {}
    static final class Equilateral extends Triangle { int corners() { return super.corners() * 10; } }

    sealed interface Outer permits Middle, Direct {}
    sealed interface Middle extends Outer permits Leaf {}
    static final class Leaf implements Middle {}
    static final class Direct implements Outer {}

    sealed interface NoneLeft permits NeverMade { static int get(int n) { return n > 0 ? get(n - 1) : 1; } }
    static final class NeverMade implements NoneLeft {}

    record Constant(int always, long neverRead) {}
    record Twin(int always, long neverRead) {}
    record Custom(int value) { public int value() { return value + 1; } }
    record Nested(Constant inner, float number, int[] array) {}

    public static void main(String[] args) {
        for (Shape each : List.of(new Circle(2), new Square(3, "a"), new Triangle(), new Equilateral())) {
            if (each instanceof Circle circle) show(circle.radius());
            else if (each instanceof Square square) show(square.side() + " " + square.equals(new Square(3, "b")));
            else if (each instanceof Polygon polygon) show(polygon.corners());
        }
        for (Outer each : List.of(new Leaf(), new Direct())) show(each instanceof Middle);
        show(NoneLeft.get(opaque(1)));
        Constant constant = new Constant(1, opaque(2));
        show(constant.hashCode() + " " + constant.equals(new Constant(1, 3)) + constant.equals(new Twin(1, 2)));
        show(new Custom(opaque(1)).value() + " " + new Custom(1).hashCode());
        show(new Nested(constant, Float.NaN, null).equals(new Nested(new Constant(1, 2), Float.NaN, null)));
    }
}
