import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/** What is guessed about hot code, and what then happens when each guess is wrong. */
public class HotCode {
    record Point(double x, int y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    static class Late {
        static int base = announce();

        static int announce() {
            System.out.println("initialized");
            return 7;
        }
    }

    static int[] cells = new int[8];
    static Object leaked;

    static long sum(Iterable<Integer> numbers) {
        long total = 0;
        for (int number : numbers) total = total * 3 + number;
        return total;
    }

    static int shift(int[] to, int[] from, int start, int end, int distance) {
        int i = start;
        try {
            for (; i <= end; i++) to[i] = from[i + distance] + from[2 * i];
        } catch (RuntimeException problem) {
            return -1000 - i;
        }
        return i;
    }

    static int growing(int count) {
        int total = 0;
        for (int i = 0; i < count; i++) {
            if (i == cells.length) cells = java.util.Arrays.copyOf(cells, 2 * i);
            total += cells[i]++;
        }
        return total;
    }

    static int late(int count) {
        int total = 0;
        for (int i = 0; i < count; i++) total += i > 2 ? Late.base : 1;
        return total;
    }

    static Point walk(int steps) {
        Point at = new Point(0.5, 0);
        for (int i = 0; i < steps; i++) {
            Point step = new Point(i, 1);
            if (i == 40) {
                leaked = step;
                return step;
            }
            at = at.plus(step);
        }
        return at;
    }

    static int apply(IntUnaryOperator operator, int count) {
        int value = 1;
        for (int i = 0; i < count; i++) value = value % 4 == 0 ? operator.applyAsInt(value) : -value - i;
        return value;
    }

    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>(List.of(1, 200, 3000));
        Iterable<Integer> borrowed = list::iterator;
        long checksum = 0;
        for (int round = 0; round < 60; round++) {
            Set<Integer> set = new TreeSet<>(list);
            checksum += sum(round % 7 == 0 ? new LinkedList<>(list) : round % 5 == 0 ? set : round % 3 == 0 ? borrowed : list);
            int[] from = new int[round];
            for (int i = 0; i < round; i++) from[i] = i * i;
            int[] to = round % 11 == 0 ? null : round % 2 == 0 ? from : new int[20];
            int end = round % 4 == 0 ? Integer.MAX_VALUE : round / 3;
            checksum = checksum * 31 + shift(to, from, round % 5 - 1, end, round % 3 - 1) + java.util.Arrays.hashCode(to);
            Point point = walk(round);
            checksum = checksum * 31 + growing(round) + point.y() + (long) point.x() + (point == leaked ? 1 : 0);
            checksum += apply(round % 9 == 0 ? Math::abs : value -> value + 3, round);
            if (round < 6) System.out.println(late(round));
        }
        System.out.println(checksum);
        try {
            for (int number : list) if (number == 1) list.add(4);
        } catch (ConcurrentModificationException expected) {
            System.out.println("modified");
        }
        Iterator<Integer> iterator = list.iterator();
        while (iterator.hasNext()) if (iterator.next() > 100) iterator.remove();
        System.out.println(list);
    }
}
