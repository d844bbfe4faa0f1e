import static check.Check.*;

import java.util.List;
import java.util.function.IntUnaryOperator;

/** An argument, a result or a field that looks constant, or of one type, but for one producer that is easy to miss. */
public class Propagation {
    static int depth;

    /** Keeps a method from being inlined, so that its parameters matter. */
    static boolean again() { return depth++ % 2 == 0; }

    static String zeros(double d, float f) { return again() ? zeros(d, f) : 1 / d + " " + 1 / f; }
    static String swaps(int a, int b, int n) { return n > 0 ? swaps(b, a, n - 1) : a + "," + b; }
    static int byReference(int n) { return again() ? byReference(n) : n * 2; }
    static String wide(long unused, int a, double alsoUnused, long b) { return again() ? wide(0, a, 0, b) : a + " " + b; }
    static int effectful() { show("effect"); return again() ? effectful() : 5; }
    static int sometimesThrows(int n) { if (n == 0) throw new IllegalStateException(); return n > 5 ? sometimesThrows(1) : 1; }
    static Object same(Object object, int n) { return n > 0 ? same(object, n - 1) : object; }
    static String mostlySame(String text, int n) { return n > 3 ? mostlySame(text + "!", n - 1) : text; }
    static boolean interned(String text) { return again() ? interned(text) : text == "text"; }
    static String narrow(byte b, char c, boolean z) { return again() ? narrow(b, c, z) : "" + b + c + z; }

    interface Operation { int apply(int a, int b); }
    static class IgnoresSecond implements Operation { public int apply(int a, int b) { return again() ? apply(a, 0) : 1; } }
    static class Ordered implements Comparable<Ordered> {
        public int compareTo(Ordered other) { return other == null ? 0 : note("compared", -1); }
    }

    static class Animal { String sound() { return "..."; } Animal next() { return new Dog(); } }
    static class Dog extends Animal { String sound() { return "woof"; } Animal next() { return new Cat(); } }
    static class Cat extends Animal { String sound() { return "meow"; } Animal next() { return null; } }
    static String walks(Animal animal) {
        String sounds = "";
        for (; animal != null; animal = animal.next()) sounds += animal.sound();
        return sounds;
    }
    static Object stores(Object[] array) { if (again()) return stores(array); return array[0] = new Cat(); }
    static String casts(Object object) { return again() ? casts(object) : ((Dog) object).sound(); }
    static boolean tests(Object object) { return again() ? tests(object) : object instanceof Dog; }

    static class Fields {
        static int late;
        static String lazy;
        static double negativeZero;
        int onOnePath;
        int setLater = 1;
        Object nullAtFirst;
        final int[] array = {1};
        Fields(boolean sets) { if (sets) onOnePath = 9; }
        Fields() {}
        static String lazy() { if (lazy == null) lazy = note("computed", "lazy"); return lazy; }
    }

    public static void main(String[] args) {
        show(zeros(0.0, -0.0f) + " " + zeros(-0.0, 0.0f));
        show(swaps(1, 2, opaque(1)) + " " + swaps(1, 2, opaque(2)));
        IntUnaryOperator reference = Propagation::byReference;
        show(byReference(1) + " " + opaque(reference).applyAsInt(4));
        show(wide(note("first", 1L), opaque(2), note("third", 3.0), opaque(4)));
        attempt(() -> wide(1 / opaque(0), 1, 0, 2));
        show(effectful() + effectful());
        attempt(() -> show(sometimesThrows(opaque(0))));
        show(same("a", opaque(2)) + mostlySame("b", opaque(5)) + same(null, opaque(1)));
        show(interned("text") + " " + interned(new String("text")));
        show(narrow((byte) 200, 'c', true));
        Operation[] operations = {new IgnoresSecond(), (a, b) -> a - b};
        for (Operation each : operations) show(each.apply(7, opaque(3)));
        show(new Ordered().compareTo(null));
        java.util.Collections.max(List.of(new Ordered(), new Ordered()));
        show(walks(new Animal()));
        attempt(() -> stores(new Dog[1]));
        attempt(() -> casts(new Cat()));
        show(tests(opaque(true) ? null : new Dog()) + " " + tests(new Dog()));

        show(Fields.late + " " + 1 / Fields.negativeZero + Fields.lazy() + Fields.lazy());
        Fields.late = 6;
        Fields.negativeZero = -0.0;
        show(Fields.late + " " + 1 / Fields.negativeZero);
        for (Fields each : opaque(new Fields[] {new Fields(true), new Fields(false), new Fields()})) {
            show(each.onOnePath + " " + each.setLater + " " + (each.nullAtFirst == null) + " " + each.array[0]);
            each.setLater = 2;
            each.nullAtFirst = new Object();
            each.array[0]++;
            show(each.setLater + " " + (each.nullAtFirst == null) + " " + each.array[0]);
        }
    }
}
