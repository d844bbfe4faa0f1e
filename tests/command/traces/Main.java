package traces;

import java.util.List;

/** Prints traces through code that is inlined, merged and renamed. */
public class Main {
    static int seed;

    static int divide(int by) {
        return 100 / by;
    }

    static int twice(int by) {
        return divide(by) + divide(by - 1);
    }

    static int twice(long by) {
        return twice((int) by) + 1;
    }

    abstract static class Base {
        int run(int by) {
            return twice(by) + step(by);
        }

        abstract int step(int by);
    }

    static class Only extends Base {
        @Override int step(int by) {
            return Tools.check(by);
        }
    }

    interface Shape { int area(int side); }

    static class Square implements Shape {
        public int area(int side) { return side * side / (side - 3); }
    }

    static class Circle implements Shape {
        public int area(int side) { return new int[side].length * 3; }
    }

    static class Holder {
        final int[] values;

        Holder(int length) { values = new int[length]; }

        int first() { return values[0]; }
    }

    static class Failure extends RuntimeException {
        Failure(String message) { super(message); }
    }

    static class Tools {
        static int check(int value) {
            if (value == 2) throw new Failure("two");
            return value;
        }

        static int length(String text, int unused) {
            return text.length();
        }
    }

    static int attempt(int which) {
        switch (which) {
            case 0: return twice(seed);
            case 1: return twice(seed + 1L);
            case 2: return new Only().run(seed + 2);
            case 3: case 4: return (which == 3 ? new Square() : new Circle()).area(which == 3 ? 3 : seed - 1);
            case 5: return new Holder(seed - 1).first();
            case 6: return new Holder(seed).first();
            case 7: return (seed == 0 ? null : new Holder(1)).first();
            case 8: return Tools.length(seed == 0 ? null : "text", 5);
            default: List.of(seed).forEach(value -> divide(value)); return 0;
        }
    }

    public static void main(String[] args) {
        seed = args.length;
        for (int which = 0; which < 10; which++) {
            try {
                System.out.println(attempt(which));
            } catch (RuntimeException e) {
                e.printStackTrace(System.out);
            }
        }
    }
}
