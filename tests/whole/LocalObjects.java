import static check.Check.*;

/** Objects that could become their fields, but for an alias, an identity or an escape on one path. */
public class LocalObjects {
    static final class Point {
        int x;
        long y;
        byte small;
        Point next;
        Point(int x) { this.x = x; }
        void move() { x++; y += x; small += 100; }
        Point self() { return this; }
    }
    static final class Registers {
        static Registers last;
        int value;
        Registers() { last = this; }
    }
    static class Finalized {
        static volatile boolean ran;
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { ran = true; }
    }
    record Pair(int first, String second) {
        Pair { if (first < 0) throw new IllegalArgumentException("negative"); }
    }
    static Point escaped;

    static void aliases(int n) {
        Point a = new Point(1), b = new Point(2), either = n > 0 ? a : b;
        either.move();
        a.self().move();
        show(a.x + " " + b.x + " " + a.small + " " + (either == a) + (a == b) + a.equals(a.self()));
    }

    static void loops(int n) {
        Point previous = null;
        for (int i = 0; i < n + 2; i++) {
            Point current = new Point(i);
            if (i == 1) current.y = 9;
            show(current.y + " " + (previous == null ? -1 : previous.x) + " " + (previous == current));
            previous = current;
        }
    }

    static void handlers(int n) {
        Point point = new Point(1);
        try {
            point.x = 2;
            point.x = 6 / n;
            point.move();
            point.next.move();
        } catch (RuntimeException e) {
            trace(e);
            show(point.x + " " + point.y);
        }
    }

    static void escapes(int n) {
        Point outer = new Point(n), inner = new Point(5);
        outer.next = inner;
        if (n > 0) escaped = outer.next;
        inner.move();
        new Registers().value = n + 3;
        show((escaped == null ? 0 : escaped.x) + " " + Registers.last.value);
    }

    static void types(int n) {
        Object point = new Point(n);
        show((point instanceof Point) + " " + (point instanceof Comparable) + (point.hashCode() == point.hashCode()));
        attempt(() -> show(((String) (Object) new Point(n)).length()));
        attempt(() -> show(new Pair(n - 1, "pair").second()));
        show((Integer.valueOf(n + 1000) == (Object) Integer.valueOf(n + 1000)) + " " + (Integer.valueOf(n) == (Object) n));
    }

    static final class Counter { int count; }
    static class Noisy { static { show("Noisy"); } Noisy(int n) {} }
    static int[] neverSet;

    /** The second allocation is never constructed, but still initializes its class. */
    static void neverConstructed(int n) {
        Counter counter = new Counter();
        counter.count += n;
        show(counter.count);
        if (n > 0) show(new Noisy(neverSet.length));
    }

    static void abandon() { new Finalized(); }

    public static void main(String[] args) throws InterruptedException {
        for (int n = 0; n < 2; n++) {
            aliases(opaque(n));
            loops(opaque(n));
            handlers(opaque(n));
            escapes(opaque(n));
            types(opaque(n));
            int copy = opaque(n);
            attempt(() -> neverConstructed(copy));
        }
        abandon();
        for (int tries = 0; tries < 200 && !Finalized.ran; tries++) {
            System.gc();
            Thread.sleep(10);
        }
        show(Finalized.ran);
    }
}
