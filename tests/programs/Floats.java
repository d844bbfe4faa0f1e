/** NaN, signed zeros, rounding and saturation. */
public class Floats {
    static final double[] VALUES = {0.0, -0.0, 1.0, -1.0, 0.1, 2.5, -7.5, 16777217.0, 3e9, -1e19, 1e300,
        Double.MIN_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};

    static void show(String name, double... values) {
        StringBuilder line = new StringBuilder(name);
        for (double value : values) line.append(' ').append(Long.toHexString(Double.doubleToLongBits(value)));
        System.out.println(line);
    }

    static void identities(double x) {
        show("double", x + 0.0, x + -0.0, x - 0.0, x - -0.0, 0.0 - x, -x, -(-x), x * 0, x * 1, x * -1, x / 1, x - x,
            x / x, x % 1, x / 10, x * 0.1, x + 1e16 - 1e16, x * 2 / 2, (float) x, (int) x, (long) x, x * 0.1 + 0.3);
        System.out.println((int) x + " " + (long) x + " " + (int) (long) x + " " + (byte) x + " " + (int) (char) x);
        System.out.println((x == x) + " " + (x != x) + " " + (x <= x) + " " + (x < x) + " " + !(x > x));
        if (x == 0.0) show("equal to zero", 1 / x);
    }

    static void identities(float x) {
        show("float", x + 0f, x - 0f, 0f - x, x * 0f, x * 1f, x - x, x % 2f, x + 1f + 1f, (float) (double) x,
            (float) (x * 0.1), x * 0.1f, (int) x, (long) x);
        if (x == -0f) show("equal to zero", 1 / x);
    }

    static int order(double a, double b) {
        int bits = 0;
        if (a < b) bits |= 1;
        if (!(a >= b)) bits |= 2;
        if (a > b) bits |= 4;
        if (!(a <= b)) bits |= 8;
        if (b > a) bits |= 16;
        if (!(b <= a)) bits |= 32;
        if (a == b) bits |= 64;
        if (b != a) bits |= 128;
        return bits;
    }

    static int nested(float a, float b) {
        if (a < b) return b > a ? 1 : 2;
        if (a >= b) return a == b ? 3 : a > b ? 4 : 5;
        if (!(b < a)) return a != b ? 6 : 7;
        return 8;
    }

    static void constants() {
        double zero = 0.0, negative = -0.0, nan = Double.NaN, huge = 1e300, tenth = 0.1;
        float single = Float.NaN, small = 16777216f, minusZero = -0f;
        long tie = 0x4000_0040_0000_0001L;
        show("zeros", zero + negative, negative + negative, -zero, zero * -1, negative % 1, minusZero, -minusZero);
        show("rounding", (float) tie, (float) (double) tie, small + 1f + 1f, tenth * 10 - 1, (float) huge, (float) tenth);
        show("remainder", (zero + 5.5) % -2, (zero - 5.5) % 2, huge % 7, tenth % zero, tenth % (huge * huge));
        System.out.println((int) nan + " " + (long) single + " " + (int) huge + " " + (long) -huge + " " + (short) huge);
        System.out.println((nan < zero) + " " + (nan > zero) + " " + !(single <= 1) + " " + (zero == negative));
    }

    static void merges(boolean flag) {
        double zero = flag ? 0.0 : -0.0;
        float other = flag ? -0f : 0f;
        show("merged", 1 / zero, 1 / other, flag ? 2f : 1f, flag ? 1.0 : 2.0);
    }

    public static void main(String[] args) {
        constants();
        merges(true);
        merges(false);
        for (double a : VALUES) {
            identities(a);
            identities((float) a);
            for (double b : VALUES) {
                System.out.print(order(a, b) + ":" + nested((float) a, (float) b) + " ");
                show("select", a < b ? a : b, a >= b ? b : a, Math.min(a, b), a - b, -(b - a), a % b);
            }
        }
    }
}
