/** Values that change places: cycles of phis with pairs among them, and arguments that must lie side by side. */
public class Registers {
    long total;

    static void show(String name, long a, long b, long c, double d) {
        System.out.println(name + " " + a + " " + b + " " + c + " " + d);
    }

    /** The int puts the pairs on odd registers, so a pair that moves by one overlaps itself. */
    static void cycle(int rounds, long a, int i, long b, double d, int j, long c) {
        while (rounds-- > 0) {
            long first = a;
            a = b;
            b = c;
            c = first;
            int saved = i;
            i = j;
            j = saved;
            if (rounds % 2 == 0) d = -d;
        }
        show("cycle", a, b, c + i * 10 + j, d);
    }

    static long shifted(int depth, long a, int b, long c) {
        return depth == 0 ? a * 3 + b - c : unshifted(a, depth - 1, c, b);
    }

    static long unshifted(long a, int depth, long c, int b) {
        return shifted(depth, c, b + 1, a) + a;
    }

    /** Each result is wider or narrower than the operand that dies in it. */
    static void resized(int i, long j, float f, double d) {
        for (int round = 0; round < 3; round++) {
            long widened = i;
            i = (int) (j >> 31);
            j = widened * 0x1_0000_0003L + (long) f;
            double precise = f;
            f = (float) d;
            d = precise + j;
        }
        show("resized", i, j, (long) f, d);
    }

    long absorb(Registers other, long a, long b, int c, int d, double e, double f) {
        total = total * 31 + other.total + a - 2 * b + 3 * c - 5 * d + (long) (e - 7 * f);
        return total;
    }

    void repeated(long a, int c, double e) {
        long first = absorb(this, a, a, c, c, e, e);
        long second = absorb(this, first, a, 0, 0, 0, 0);
        long third = absorb(this, absorb(this, second, first, c, 1, e, 1), second, c, c, first, first);
        show("repeated", first, second, third + a + c, e);
    }

    /** The call passes its own parameters on, which are in place for a range, but they are needed afterwards. */
    long forwarded(Registers other, long a, long b, int c, int d, double e, double f) {
        long same = absorb(other, a, b, c, d, e, f);
        long swapped = other.absorb(this, b, a, d, c, f, e);
        return same - swapped + a + d;
    }

    static void handler(int divisor, long a, long b, long[] array) {
        int stage = 0;
        double d = a;
        for (int round = 0; round < 3; round++) {
            try {
                long saved = a;
                a = b;
                stage = 1;
                b = saved / (divisor - round);
                d = b;
                stage = 2;
                a = array[round];
                stage = 3;
            } catch (ArithmeticException e) {
                b = a + stage;
            } catch (RuntimeException e) {
                long saved = b;
                b = a;
                a = saved - stage;
            }
            show("handler", a, b, stage, d);
        }
    }

    /** The result may not take the array's register, or the handler would lose it. */
    static long element(long[] array, int index) {
        try {
            return array[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return array.length - index;
        }
    }

    public static void main(String[] args) {
        Registers one = new Registers(), other = new Registers();
        for (int n = 0; n < 5; n++) {
            long big = 0x1_0000_0001L * (n + 1);
            cycle(n, big, 1, -big * 3, 0.5, 2, big << 9);
            resized(n - 2, -big, n / 4f, 1e10);
            one.repeated(big, n, n / 2d);
            handler(n, big, 77, n == 3 ? null : new long[] {-5, big});
            long forwarded = one.forwarded(other, big, n, 4, 9, 2.5, -n);
            show("calls", shifted(n, big, 5, ~big), forwarded, element(new long[] {big, 1}, n), n);
        }
    }
}
