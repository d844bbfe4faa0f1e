/** Parallel copies, lost copies and overlapping lifetimes at loop headers. */
public class Loops {
    static int swap(int a, int b, int n) {
        while (n-- > 0) {
            int t = a;
            a = b;
            b = t;
        }
        return a * 10 + b;
    }

    static String rotations(int n) {
        int a = 1, b = 2, c = 3;
        long p = 4, q = 5;
        double x = 6, y = 7, z = 8;
        Object left = "left", right = 9;
        for (int i = 0; i < n; i++) {
            int t = a; a = b; b = c; c = t;
            long u = p; p = q; q = u;
            if (i == 2) continue;
            double v = z; z = y; y = x; x = v;
            Object o = left; left = right; right = o;
        }
        return "" + a + b + c + p + q + x + y + z + left + right;
    }

    static int lostCopy(int n) {
        int x = 0, previous;
        do {
            previous = x;
            x += 2;
        } while (x < n);
        return previous * 100 + x;
    }

    static long delayLine(int n) {
        long a = 0, b = 1, c = 0, d = 0;
        for (int i = 0; i < n; i++) {
            d = c;
            c = a;
            a = b;
            b += c;
        }
        return a + b * 100 + c * 10_000 + d * 1_000_000;
    }

    static int sameStart(int n) {
        int a = n, b = n, c = n;
        for (int i = 0; i < 3; i++) {
            a++;
            if (i == 1) c = b = a;
            b += 2;
        }
        return ((a * 31 + b) * 31 + c) * 31 + n;
    }

    /** `flag` is constant only if one assumes so; `late` stops being constant on the third round. */
    static int optimistic(int n) {
        int flag = 1, late = 0, later = 0, latest = 0;
        for (int i = 0; i < n; i++) {
            if (flag != 1) flag = 2;
            late = later;
            later = latest;
            latest = 7;
        }
        return flag * 10 + late;
    }

    static int factFromLastRound(int n) {
        int sum = 0;
        String text = "a";
        for (int i = 0; i < n; i++) {
            sum += text == null ? 100 : text.length();
            text = i % 2 == 0 ? null : "bb";
        }
        return sum;
    }

    static int exits(int n) {
        int found = -1, i = 0, j = 0;
        search:
        for (; i < 5; i++) {
            for (j = i; j < 5; j++) {
                if (i * j == n) {
                    found = i + j;
                    break search;
                }
                if (j > n) continue search;
                if (i + j == 7) return -j;
            }
        }
        return found * 100 + i * 10 + j;
    }

    static int gcd(int a, int b) {
        while (b != 0) b = a % (a = b);
        return a;
    }

    static int shortCircuits(int n) {
        int a = 0, b = 0;
        boolean more = true;
        while (more && (a++ < n || b++ < 2) && !(a == 4 && ++b > 0)) more = a < 3 ? b < 9 : a != b;
        return a * 10 + b + (more ? 100 : 0);
    }

    static int reusedSlots(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            { long wide = i * 3L; sum += wide * wide; }
            { float f = i; String s = "" + f; sum += s.length() + f; }
            { int pad = sum; double d = pad / 2.0; sum += d + d - pad; }
        }
        return sum;
    }

    static long pressure(int n) {
        int a = n, b = 1, c = 2, d = 3, e = 4, f = 5, g = 6, h = 7;
        long i = 8, j = 9, k = 10, l = 11, m = 12, o = 13, p = 14, q = 15;
        for (int round = 0; round < n; round++) {
            int t = h + (e >>> 3 ^ f & g) + (int) q;
            h = g; g = f; f = e; e = d + t; d = c; c = b; b = a; a = t * 31 + c;
            long u = q ^ i << 7;
            q = p; p = o; o = m; m = l + a; l = k; k = j; j = i; i = u;
        }
        return a + b + c + d + e + f + g + h + i + j + k + l + m + o + p + q;
    }

    public static void main(String[] args) {
        for (int n = 0; n < 10; n++) {
            System.out.println(swap(1, 2, n) + " " + rotations(n) + " " + lostCopy(n) + " " + delayLine(n));
            System.out.println(sameStart(n) + " " + optimistic(n) + " " + factFromLastRound(n) + " " + exits(n));
            System.out.println(gcd(n * 6, 20) + " " + shortCircuits(n) + " " + reusedSlots(n) + " " + pressure(n));
        }
    }
}
