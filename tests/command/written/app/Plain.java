package app;

import java.util.*;

/** Uses no reflection. */
public class Plain {
    static class Secret {
        private static int calls;

        private static int count() {
            return ++calls;
        }
    }

    static class Peeker {
        static int peek() {
            java.util.function.IntSupplier count = Secret::count;
            return count.getAsInt();
        }
    }

    static class Stranger {
        static final String NAME = "app.Plain$Secret";

        static List<Stranger> none(int unused) {
            return List.of();
        }
    }

    static class Child extends far.Parent {
        int sum() {
            return total + twice(total) + guarded + shared;
        }
    }

    static class Hider extends Child {
        int total = 100;

        int both() {
            return total + ((far.Parent) this).total;
        }
    }

    static void take(Object first, int second) {
        System.out.print(second);
    }

    static void choose(Object first, boolean second) {
        take(first, second ? 1 : 2);
    }

    static int deadBelowLive(int first, String second, int third) {
        int sum = first + second.length();
        for (int index = 0; index < third; index++) {
            if (index % 2 == 0) {
                take(null, index);
            }
        }
        return sum;
    }

    static long deadOnOnePath(boolean flag, long wide, int last) {
        if (flag) {
            String text = String.valueOf(wide);
            if (last > text.length()) {
                take(text, last);
            }
            take(text, 0);
        }
        try {
            double other = Math.sqrt(last);
            while (other > 1) {
                other -= 2 / (10 / last);
            }
        } catch (ArithmeticException error) {
            return -1;
        }
        return last;
    }

    static int size(ArrayList<String> list) {
        return list.indexOf("") + ((List<String>) list).size();
    }

    static void report(int unused, List<String> lines) {
        for (String line : lines) {
            System.out.println(line.trim().toUpperCase(Locale.ROOT).repeat(line.length()).indexOf(line));
        }
    }

    public static void main(String[] arguments) {
        report(1, List.of("A"));
        report(2, List.of(arguments));
        choose(arguments, arguments.length == 0);
        System.out.println(Peeker.peek() + " " + Stranger.none(1) + " " + new Child().sum() + " " + new Hider().both());
        System.out.println(deadBelowLive(1, "ab", 4) + " " + deadOnOnePath(true, 7, 5) + " " + deadOnOnePath(false, 7, 11));
        System.out.println(size(new ArrayList<>()));
        System.out.println(Stranger.NAME);
    }
}
