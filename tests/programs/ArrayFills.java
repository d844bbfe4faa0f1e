import java.util.Arrays;

/** Stores that may become one payload or one `filled-new-array`, and those that may not. */
public class ArrayFills {
    static int calls;
    static Object escaped;

    static void show(Object... arrays) {
        System.out.println(Arrays.deepToString(arrays));
    }

    static int next() {
        if (++calls % 4 == 0) throw new IllegalStateException();
        return calls;
    }

    static void constants() {
        show(new boolean[] {true, false, true, true, false, false, true}, new byte[] {-128, 127, 0, -1, 1});
        show(new short[] {-32768, 32767, 0, -1, 1}, new int[] {Integer.MIN_VALUE, 0, 0, 7, -1, 65536, 0});
        show(new long[] {Long.MIN_VALUE, 1L << 32, -1, 0, 5}, new float[] {-0f, Float.NaN, 1e-40f, 0, 2.5f});
        show(new double[] {-0d, Double.NaN, Double.MIN_VALUE, 0, 0.1}, new int[] {}, new int[] {0, 0, 0, 0});
        System.out.println(Arrays.hashCode(new char[] {0xffff, 0x8000, 'a', 0, 0xd800}));
        show(new int[][] {{1, 2, 3, 4, 5, 6}, {}, null, {7}}, new String[] {"a", null, "a", "b", "c", "d"});
    }

    static void irregular(int n) {
        int[] prefix = new int[9];
        prefix[0] = 1; prefix[1] = 2; prefix[2] = 3; prefix[3] = 4; prefix[4] = 5;
        byte[] unordered = new byte[5];
        unordered[4] = 1; unordered[0] = 2; unordered[2] = 3; unordered[0] = 4; unordered[1] = 5; unordered[3] = 6;
        long[] mixed = {1, 2, n, 4, 5, 6, -n, 8};
        int[] reread = new int[5];
        reread[0] = 3; reread[1] = reread[2] + reread[0]; reread[2] = 9; reread[3] = 10; reread[4] = 11;
        show(prefix, unordered, mixed, reread, new int[] {n, n, n, n, n, n});
    }

    static void tooShort(int length) {
        int[] array = new int[length];
        try {
            array[0] = 1; array[1] = 2; array[2] = 3; array[3] = 4; array[4] = 5;
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.print("short ");
        }
        short[] fixed = new short[4];
        try {
            fixed[0] = 1; fixed[1] = 2; fixed[2] = 3; fixed[3] = 4; fixed[4] = 5;
        } catch (ArrayIndexOutOfBoundsException e) {
            show(array, fixed);
        }
    }

    static void seenHalfway() {
        int[] array = new int[6];
        try {
            array[0] = 11; array[1] = 12; array[2] = next(); array[3] = 14; array[4] = next(); array[5] = 16;
        } catch (IllegalStateException e) {
            System.out.print("interrupted ");
        }
        int[] shared = new int[6];
        shared[0] = 1; shared[1] = 2; shared[2] = 3;
        escaped = shared;
        show(array, escaped);
        shared[3] = 4; shared[4] = 5; shared[5] = 6;
    }

    static void wrongElement(Object element) {
        try {
            Object[] strings = new String[3];
            strings[0] = "first"; strings[1] = element; strings[2] = "at " + next();
            show(strings);
        } catch (ArrayStoreException | IllegalStateException e) {
            show(e instanceof ArrayStoreException, calls);
        }
    }

    static void refilled() {
        int[] kept = new int[5];
        for (int round = 0; round < 2; round++) {
            int[] fresh = {1, 2, 3, 4, 5};
            kept[0] = 5; kept[1] = 0; kept[2] = 3; kept[3] = 0; kept[4] = 1;
            show(fresh, kept);
            fresh[round] = kept[1] = kept[3] = -1;
        }
    }

    public static void main(String[] args) {
        constants();
        refilled();
        for (int n = 3; n < 7; n++) {
            irregular(n);
            tooShort(n);
            seenHalfway();
            wrongElement(n % 2 == 0 ? "second" : (Object) n);
        }
    }
}
