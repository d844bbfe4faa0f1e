import java.util.Arrays;

/** Arrays that are filled as they are made, or that merge, or that have several dimensions. */
public class ArrayLiterals {
    interface Shape {
        default int[] copy(int[] sides) {
            return sides.clone();
        }

        static Shape[] copy(Shape[] shapes) {
            return shapes.clone();
        }
    }

    static class Square implements Shape {
        public String toString() {
            return "square";
        }
    }

    static class Circle implements Shape {
        public String toString() {
            return "circle";
        }
    }

    static int count = 3;
    static final long[] WIDE = {0, -1, 1L << 48, Long.MIN_VALUE, 0};
    static String name = "first";
    static Shape[] shared;

    static int next() {
        if (++count % 5 == 0) throw new IllegalStateException("fifth");
        return count;
    }

    static void show(Object... items) {
        System.out.println(Arrays.deepToString(items));
    }

    static void constants(int x) {
        show(WIDE, name, new boolean[] {true, false, x > 0, true, true}, new byte[] {-128, 0, 127, (byte) x, 4, 5});
        show(new char[] {'a', 'b', (char) ('a' + x), 'd'}, new short[] {-1, 300, 0, 7}, new int[] {x, 0, x});
        show(new float[] {-0f, 1f, Float.NaN, 0f}, new double[] {-0.0, 0.1, x, 1e300});
        show(x, new int[][] {{1, 2, 3, 4, 5, 6, 7}, null, {x, 70000, x, x, x, x, 0, 9}, {}});
        show(new String[] {"a", null, "c", name, "e", "f", "" + x}, new Shape[] {new Square(), new Circle()});
    }

    static void halfFilled() {
        int[] seen = new int[3];
        try {
            seen[0] = 1;
            seen[1] = next();
            seen[2] = 3;
        } catch (IllegalStateException e) {
            show("caught", seen);
        }
        try {
            show(new int[] {next(), 2, next()}, seen);
        } catch (IllegalStateException e) {
            show(e.getMessage());
        }
    }

    static void refused(Object item) {
        Object[] strings = new String[2];
        try {
            strings[0] = "kept";
            strings[1] = item;
        } catch (ArrayStoreException e) {
            show("refused");
        }
        show(strings);
    }

    static Shape[] merged(boolean isSquare) {
        Shape[] shapes = isSquare ? new Square[1] : new Circle[2];
        shared = shapes;
        show(Shape.copy(shapes) instanceof Square[], new Square().copy(new int[] {shapes.length}));
        return shapes;
    }

    static void dimensions(int outer, int inner) {
        try {
            show(new long[outer][inner], new String[outer][inner][], new boolean[outer][inner][1]);
        } catch (NegativeArraySizeException e) {
            show("negative");
        }
    }

    static synchronized String locked(int x) {
        String state = "before";
        try {
            show("locked", 10 / x, Thread.holdsLock(ArrayLiterals.class));
            state = "after";
            next();
        } catch (ArithmeticException | IllegalStateException e) {
            return state;
        }
        return "done";
    }

    public static void main(String[] args) {
        for (int x = 0; x < 4; x++) {
            constants(x);
            halfFilled();
            refused(x % 2 == 0 ? "text" : x);
            show(merged(x % 2 == 0).length, locked(x), Thread.holdsLock(ArrayLiterals.class));
            dimensions(x % 2, 1 - x);
        }
    }
}
