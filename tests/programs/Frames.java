import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** Merges whose frame type must suit every later use, and casts that only the verifier needs. */
public class Frames implements Cloneable {
    interface Named { String name(); }

    interface Sized { int size(); }

    abstract static class Shape { int sides = 3; }

    static class Square extends Shape implements Named, Sized {
        public String name() { return "square"; }

        public int size() { return 4; }
    }

    static class Circle extends Shape implements Sized, Named {
        public String name() { return "circle"; }

        public int size() { return 0; }
    }

    static class Left extends Frames {}

    static class Right extends Frames {}

    static Named[] stored;

    static String classAndInterfaces(boolean flag) {
        var shape = flag ? new Square() : new Circle();
        return shape.name() + shape.size() + shape.sides;
    }

    static String arrays(int n) {
        Named[] named = n == 0 ? new Square[] {new Square()} : new Circle[] {new Circle()};
        stored = named;
        Shape[][] grid = n == 1 ? new Square[1][1] : new Circle[2][1];
        Object[] rows = n == 2 ? new int[3][] : new String[4];
        Serializable any = n == 0 ? new int[0] : n == 1 ? new long[0] : grid;
        Cloneable copyable = n == 0 ? new byte[0] : new boolean[0];
        return named[0].name() + grid[0].length + rows.length + any.getClass().getName() + copyable.getClass().getName();
    }

    static int widensInLoop(int n) {
        AbstractList<String> list = null;
        for (int i = 0; i < n; i++) {
            list = list == null ? new ArrayList<>() : new LinkedList<>(list);
            list.add("x");
        }
        return list == null ? -1 : list.size();
    }

    static int elementOfMergedArray(int n) {
        Shape[] shapes = null;
        Shape shape = null;
        for (int i = 0; i < n; i++) {
            if (shapes != null) shape = shapes[0];
            shapes = i == 0 ? new Square[] {new Square()} : new Circle[] {new Circle()};
        }
        return shape == null ? 0 : shape.sides;
    }

    /** The test proves the cast, but the verifier does not know that. */
    static int provedCast(Object o) {
        if (o instanceof String) return ((String) o).length();
        if (o instanceof int[] ints && ints.length > 0) return ints[0];
        return o instanceof Shape shape ? shape.sides : -1;
    }

    static int castTwice(Object o, boolean flag) {
        int sum = ((Shape) o).sides;
        if (flag) sum += ((Sized) o).size();
        return sum + ((Shape) o).sides;
    }

    /** The verifier lets any reference pass as an interface, so the declared type proves nothing. */
    static int forwardedTypes(List<Object> source, Named named, Object[] slot) {
        slot[0] = named;
        Object o = source.get(0);
        if (o == named) return ((Shape) o).sides + named.name().length();
        return ((Named) slot[0]).name().length();
    }

    static int equalToSupertype(Object o, String s) {
        return s == o ? s.length() + o.hashCode() : 0;
    }

    static int nullOfManyTypes(int n) {
        String text = null;
        long[] longs = null;
        Shape[] shapes = null;
        try {
            return n == 0 ? text.length() : n == 1 ? (int) longs[0] : shapes[0].sides;
        } catch (NullPointerException e) {
            return text == null ? n : 9;
        }
    }

    /** A protected method of another package needs a receiver that is known to be this class. */
    static String protectedReceiver(boolean flag) throws CloneNotSupportedException {
        Frames frames = flag ? new Left() : new Right();
        return frames.clone().getClass().getName();
    }

    static String mergedExceptions(int n) {
        RuntimeException kept;
        try {
            kept = new IllegalStateException("" + 1 / n + "a".charAt(n - 1));
        } catch (ArithmeticException | IndexOutOfBoundsException e) {
            kept = e;
        }
        try {
            throw kept;
        } catch (RuntimeException e) {
            return e.getClass().getName();
        }
    }

    /** The nearest common superclass is not public. */
    static int hiddenSuperclass(boolean flag) {
        CharSequence text = flag ? new StringBuilder("ab") : new StringBuffer("abc");
        return text.length();
    }

    static int parameterChangesType(Object o, int n) {
        do {
            o = n % 2 == 0 ? o.toString() : (Object) o.hashCode();
        } while (n-- > 0);
        return o.hashCode();
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        Square square = new Square();
        Object[] objects = {"text", new int[] {8}, square, null};
        for (int n = 0; n < 4; n++) {
            boolean flag = n % 2 == 0;
            System.out.println(classAndInterfaces(flag) + " " + arrays(n) + " " + widensInLoop(n));
            System.out.println(elementOfMergedArray(n) + " " + provedCast(objects[n]) + " " + castTwice(square, flag));
            System.out.println(forwardedTypes(List.of(square), flag ? square : new Circle(), new Object[1]));
            System.out.println(equalToSupertype(objects[n], "text") + " " + nullOfManyTypes(n));
            System.out.println(protectedReceiver(flag) + " " + mergedExceptions(n) + " " + hiddenSuperclass(flag));
            System.out.println(parameterChangesType("seed", n));
        }
    }
}
