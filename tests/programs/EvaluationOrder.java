import java.util.Arrays;

/** Expressions whose operands wait on the stack while their sources change. */
public class EvaluationOrder {
    int field;
    long wide;
    EvaluationOrder link;
    static int total;
    static double real;

    static int next() {
        return total = total * 3 + 1;
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static long mix(int a, long b, int c, double d, int e) {
        return (((a * 31 + b) * 31 + c) * 31 + (long) d) * 31 + e;
    }

    static void increments(int i) {
        int[] a = new int[9];
        a[i++] = i++;
        a[i] = i = 1;
        a[i++] += a[i++] + ++i;
        a[a[0]++ % 3]--;
        i = i++ + i++ * i--;
        i += i += 2;
        i = i++;
        show(a, i, i++, i, --i, i - (i = 3), i);
    }

    static void wideValues(int i) {
        long[] a = {1, 2, 3, 4};
        double[] d = {0.5, 1.5};
        long x = a[i++]++ + (a[i] = a[i - 1] <<= 2) - --a[0];
        long y = x++ - x--;
        real = d[i & 1] *= d[0]++ + real--;
        show(a, d, x, y, real);
    }

    void fields(EvaluationOrder other) {
        int a = field++ + other.field++ + (field = other.field += 2);
        long b = other.wide = wide++ - ++other.wide;
        EvaluationOrder cursor = this;
        cursor.link = cursor = other;
        cursor.field = (cursor = this).field + 1;
        show(a, b, field, other.field, wide, link == other);
    }

    static void callsInOtherOrders() {
        int a = next(), b = next(), c = next();
        show(c - a, b);
        int d = next();
        long e = next();
        double f = next();
        show(mix((int) f, e, d, e, d));
        int g = total;
        next();
        int h = next();
        next();
        show(h - g, total + next() + total);
        total += next();
        int twice = next();
        long wideTwice = next();
        show(twice * twice - twice, wideTwice * wideTwice, 1 - wideTwice, 2 << twice, 1000 / (twice | 1));
    }

    static void loadsBeforeStores(int[] a, int i, int j) {
        int t = a[i];
        a[i] = a[j];
        a[j] = t;
        int old = a[0];
        a[0] = 50;
        a[1] = old;
        a[i] ^= a[j] ^= a[i] ^= a[j];
        int[] first = a;
        a[(a = new int[] {2, 1, 0})[0]] = a[1];
        show(first, a);
    }

    static void branchesInOperands(int n) {
        show(mix(n, n > 0 ? n++ : next(), n, n % 2 == 0 && next() > 0 ? 1.5 : n--, n));
        boolean flag = n > 1 ^ (n = next() & 3) > 1 | n++ == 0;
        int[][] grid = {{n, n++}, {flag ? n : -n, next()}, new int[n > 2 ? 1 : 2]};
        (flag ? grid[0] : grid[1])[n & 1] += flag ? n++ : n--;
        show(grid, flag, n);
    }

    static void smallTypes(byte b, char c, short s) {
        b += 200;
        c -= b++;
        s *= 1.5 + c--;
        b >>>= 2;
        Integer boxed = (int) b;
        Character letter = c;
        show(b, (int) c, s, boxed++ + ++boxed, (int) letter++, (int) letter);
    }

    public static void main(String[] args) {
        EvaluationOrder a = new EvaluationOrder();
        for (int n = 0; n < 3; n++) {
            increments(n);
            wideValues(n);
            a.fields(n == 1 ? a : new EvaluationOrder());
            callsInOtherOrders();
            loadsBeforeStores(new int[] {1, 2, 3}, n, 1);
            branchesInOperands(n);
            smallTypes((byte) (n * 60), (char) n, (short) (n * 9999));
        }
    }
}
