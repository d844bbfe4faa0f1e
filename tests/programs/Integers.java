/** Integer identities that hold, and near misses that do not, on constants and on opaque values. */
public class Integers {
    static final int[] INTS = {0, 1, -1, 2, -2, 7, -7, 31, 32, 33, 127, 128, 255, 256, 32767, 32768, -32769,
        65535, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    static final long[] LONGS = {0, 1, -1, 7, -7, 63, 64, 1L << 31, 1L << 32, -(1L << 32) + 5, 0xffffffffL,
        Long.MAX_VALUE, Long.MIN_VALUE};

    static void show(String name, long... values) {
        System.out.println(name + " " + java.util.Arrays.toString(values));
    }

    static void tests(String name, boolean... values) {
        System.out.println(name + " " + java.util.Arrays.toString(values));
    }

    static void identities(int x) {
        show("neutral", x + 0, 0 - x, x * 1, x * -1, x * 0, x / 1, x / -1, x % 1, x % -1, x & -1, x | -1, x ^ -1);
        show("self", x - x, x ^ x, x & x, x | x, x + x, ~~x, -(-x), -~x, ~-x, x & ~x, x | ~x, x + ~x);
        show("powers", x / 2, x / 8, x / -8, x % 2, x % 8, x % -8, x * 8, x / Integer.MIN_VALUE, x % Integer.MIN_VALUE);
        show("lossy", x * 2 / 2, x / 3 * 3, x * 65536 * 65536, x / 65536 / 65536, x + Integer.MAX_VALUE + 2, 5 - (7 - x));
        show("shifts", x << 0, x << 32, x << 33, x >> -1, x >>> -1, x << 20 << 20, x >> 20 >> 20, x >>> 20 >>> 20);
        show("round trips", x << 24 >> 24, x << 24 >>> 24, x << 16 >> 16, x >> 4 << 4, x >>> 1 >> 31, x >> 1 >>> 31);
        show("narrow", (byte) x, (char) x, (short) x, (char) (byte) x, (byte) (char) x, (short) (char) x,
            (char) (short) x, (short) (byte) x, (byte) (x & 0xff), (byte) (x & 0x7f), (byte) x & 0xff, (char) x & 0x7fff);
        show("widen", (int) (long) x, (long) x + 1, x + 1, (long) x << 32, (long) x >>> 32, x & 0xffffffffL, -(long) x);
        show("through floats", (int) (float) x, (int) (double) x, Math.abs(x));
        tests("overflow", x + 1 > x, x - 1 < x, -x < 0, x * 2 >= x, x - 5 < 0, Math.abs(x) >= 0, x % 2 == 1);
        tests("limits", x <= Integer.MAX_VALUE, x < Integer.MAX_VALUE, x > Integer.MIN_VALUE, x < 1, x >= 1, x > -1,
            x <= -1, 0 < x, 0 >= x, (char) x < 0, (byte) x < 128, (long) x < 1L << 31, x == x, x < x, x >= x);
    }

    static void identities(long x) {
        show("neutral", x + 0, 0 - x, x * -1, x * 0, x / -1, x % -1, x & 0xffffffffL, x | -1, x ^ -1, x - x);
        show("shifts", x << 32, x << 64, x << 65, x >> -1, x >>> -1, x << 40 << 40, x >> 40 >> 40, x >>> 40 >>> 40);
        show("narrow", (int) x, (long) (int) x, (int) (x >> 32), (int) x >> 32, (long) (float) x, (long) (double) x);
        show("powers", x / 4, x % 4, x / Long.MIN_VALUE, x / (1L << 32), x % (1L << 32));
        tests("order", x < 0, x <= 0, 0 < x, x == 0, x == x, x > x, x + 1 > x, (int) x == 0);
    }

    static int pair(int a, int b) {
        int h = (a - b) * 31 + (b - a);
        h = h * 31 + (a << b) + (b << a) + (a >> b) - (a >>> b) + (a << (b & 15)) + (a << (b & 31));
        h = h * 31 + (int) ((long) a << (b & 31) >> 8) + (int) ((long) a << b >> 8);
        h = h * 31 + (a + b - b) + (a ^ b ^ a) + (a - (a - b)) + (a & (a | b)) + (a - (a + b));
        h = h * 31 + (a < b ? a : b) + 3 * (b > a ? b : a) + 5 * (a <= b ? b : a) + 7 * Math.min(b, a);
        h = h * 31 + (a - b < 0 ? 1 : 0) + (a < b ? 2 : 0) + (b < a ? 4 : 0) + (a - b == 0 ? 8 : 0);
        return b == 0 ? h : h * 31 + a / b + 3 * (a % b) + a / b * b;
    }

    /** The operands are locals, so that javac leaves the folding to us. */
    static void constants() {
        int min = Integer.MIN_VALUE, minus = -1, seven = 7, far = 35, mid = 0x18080;
        long least = Long.MIN_VALUE, big = 0x1_8000_0001L;
        show("int", min / minus, min % minus, -min, min - 1, min * minus, -seven / 2, -seven % 2, seven % -2);
        show("shift", seven << far, min >> far, min >>> far, seven << minus, big << far, least >>> minus, 1 << big);
        show("long", least / minus, least % minus, -least, big * big, (int) big, (byte) mid, (short) mid, (char) mid);
        tests("compare", least < big, least - 1 < big, min < seven, min > minus, big == (int) big);
        show("encodings", -2, -1, 5, 6, seven + 120, seven + 121, -seven - 121, -seven - 122, seven + 32760,
            seven + 32761, -seven - 32761, -seven - 32762);
    }

    static int increments(int x) {
        for (int i = 0; i < 2; i++) {
            x += 127;
            x ^= i;
            x += 128;
            x ^= 5;
            x -= 129;
            x *= 3;
            x += 32768;
            x ^= 9;
            x -= -32768;
            x ^= 3;
            x -= Integer.MIN_VALUE;
            x = 1 - x;
        }
        return x;
    }

    static int countPastTheLimit() {
        int steps = 0;
        for (int i = Integer.MAX_VALUE - 3; i > 0; i++) steps++;
        for (byte b = 120; b > 0; b++) steps += 10;
        for (char c = 2; c < 3; c--) steps += 1000;
        return steps;
    }

    public static void main(String[] args) {
        constants();
        for (int a : INTS) {
            identities(a);
            long hash = increments(a);
            for (int b : INTS) hash = hash * 1_000_003 + pair(a, b);
            show("pairs", hash);
        }
        for (long a : LONGS) identities(a);
        show("steps", countPastTheLimit());
    }
}
