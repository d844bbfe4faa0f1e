/** Loads and stores that look redundant, with and without an alias or an observer in between. */
public class Forwarding {
    static class Cell {
        int value;
        long wide;
        byte tiny;
        char letter;
        Cell next;
        static int shared;
    }

    static class Inheriting extends Cell {}

    static class Shadowing extends Cell {
        int value;
    }

    static class Early {
        Early() {
            peek();
        }

        void peek() {}
    }

    static class Late extends Early {
        final int fixed;

        Late(int value) {
            peek();
            fixed = value;
            peek();
        }

        @Override
        void peek() {
            System.out.println("final field " + fixed);
        }
    }

    static int counter;

    static int bump(Cell cell) {
        counter++;
        return cell.value++;
    }

    static int aliased(Cell a, Cell b) {
        a.value = 1;
        b.value = 2;
        int first = a.value;
        a.value += b.value;
        return first * 100 + a.value * 10 + b.value;
    }

    /** The constant pool names one field through two classes. */
    static int twoNames(Cell a, Inheriting b) {
        a.value = 3;
        b.value = 4;
        Cell.shared = 5;
        Inheriting.shared = 6;
        return a.value * 10 + Cell.shared;
    }

    static int shadowed(Shadowing s) {
        s.value = 1;
        ((Cell) s).value = 2;
        return s.value * 10 + ((Cell) s).value;
    }

    static int acrossCall(Cell c) {
        return c.value + counter + bump(c) * 10 + c.value * 100 + counter * 1000;
    }

    static int writeBack(Cell a, Cell b) {
        int saved = a.value;
        b.value = 77;
        a.value = saved;
        return b.value;
    }

    static int readBetweenStores(Cell a, Cell b) {
        a.value = 8;
        int seen = b.value;
        a.value = 9;
        return seen;
    }

    static void throwBetweenStores(Cell a, Cell b, int divisor) {
        a.value = 1;
        b.wide = 5;
        a.value = 2;
        int quotient = 10 / divisor;
        a.value = quotient;
    }

    static void firstStoreThrows(int[] array, int index) {
        array[index] = 1;
        counter = 500;
        array[index] = 2;
    }

    static int diamond(Cell a, Cell b, int way) {
        int before = a.value;
        if (way == 1) b.value += 5;
        else if (way == 2) b.wide++;
        return before * 100 + a.value;
    }

    static int loop(Cell a, Cell b) {
        int sum = a.value;
        for (int i = 0; i < 4; i++) {
            sum = sum * 3 + a.value;
            for (int j = 0; j < i; j++) if (j == 1) b.value += i;
        }
        return sum + a.value;
    }

    static int failedCall(Cell c) {
        c.value = 1;
        try {
            throwBetweenStores(c, c, 0);
            c.value = 50;
        } catch (ArithmeticException e) {
            return c.value;
        }
        return -1;
    }

    static int failedStore(Object[] array, Object value) {
        Object before = array[0];
        try {
            array[0] = value;
            array[0] = before;
        } catch (ArrayStoreException e) {
            return array[0] == value ? 1 : 2;
        }
        return 3;
    }

    static int elements(int[] a, int[] b, int i, int j) {
        a[i] = 1;
        b[j] = 2;
        a[0] += 10;
        return a[i] * 100 + b[j] + a[1];
    }

    static String covariant(Object[] objects, String[] strings, int[][] rows) {
        strings[0] = "first";
        objects[0] = objects instanceof String[] ? "second" : new int[] {4};
        return strings[0] + rows[0].length;
    }

    static int narrowing(Cell c, byte[] bytes, char[] chars, short[] shorts, int x) {
        c.tiny = (byte) x;
        c.letter = (char) c.tiny;
        bytes[0] = (byte) x;
        bytes[0] >>>= 1;
        chars[0] = (char) -x;
        shorts[0] = (short) chars[0];
        shorts[0] += 40000;
        return c.tiny++ + c.letter-- + bytes[0] + chars[0] + shorts[0] + c.tiny;
    }

    static int fresh(Cell escape) {
        Cell a = new Cell(), b = new Cell();
        int[] x = new int[2], y = new int[2];
        a.value = 1;
        x[0] = 2;
        escape.next = a;
        escape.next.value += 4;
        System.arraycopy(x, 0, y, 1, 1);
        return a.value * 1000 + b.value * 100 + y[0] * 10 + y[1] + (x == y ? 5 : 0);
    }

    static int relink(Cell c) {
        c.next = c;
        c.next.next = new Cell();
        c.next.next = c;
        c.next.value = 41;
        return c.next == c ? -1 : c.next.next.next.value;
    }

    static void partialArray() {
        int[] array = new int[3];
        try {
            array[0] = 1;
            array[1] = 2 / array[2];
            array[2] = 3;
        } catch (ArithmeticException e) {
            System.out.println(java.util.Arrays.toString(array));
        }
    }

    /** `System.out` is static and final, yet it changes. */
    static boolean standardStream() {
        java.io.PrintStream before = System.out;
        System.setOut(System.err);
        boolean same = System.out == before;
        System.setOut(before);
        return same;
    }

    public static void main(String[] args) {
        Inheriting a = new Inheriting();
        for (Inheriting b : new Inheriting[] {a, new Inheriting()}) {
            System.out.println(aliased(a, b) + " " + twoNames(a, b) + " " + writeBack(a, b));
            System.out.println(readBetweenStores(a, b) + " " + loop(a, b) + " " + acrossCall(b));
            for (int way = 0; way < 3; way++) System.out.println(diamond(a, b, way));
        }
        for (Cell b : new Cell[] {null, a}) {
            try {
                throwBetweenStores(a, b, 0);
            } catch (RuntimeException e) {
                System.out.println(e.getClass().getName() + " " + a.value);
            }
        }
        int[] ints = new int[2];
        try {
            firstStoreThrows(ints, 2);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println("counter " + counter);
        }
        for (int i = 0; i < 8; i++) System.out.println(elements(ints, i < 4 ? ints : new int[2], i & 1, i >> 1 & 1));
        String[] strings = {"s"};
        int[][] rows = {{1, 2}};
        System.out.println(covariant(strings, strings, rows) + covariant(rows, strings, rows));
        System.out.println(failedStore(strings, 1) + " " + failedStore(strings, "t") + " " + failedCall(a));
        for (int x : new int[] {127, 200, -1, 70000}) {
            System.out.println(narrowing(a, new byte[1], new char[1], new short[1], x));
        }
        System.out.println(shadowed(new Shadowing()) + " " + fresh(a) + " " + relink(a) + " " + standardStream());
        partialArray();
        new Late(6);
    }
}
