import java.util.Arrays;
import java.util.Random;

/** Loops that become vector code, and some that must not, over lengths, overlaps and bounds that stop them midway. */
public class VectorLoops {
    static final Random RANDOM = new Random(1);
    static byte[] bytes, moreBytes;
    static short[] shorts;
    static char[] chars;
    static int[] ints, moreInts;
    static long[] longs;
    static float[] floats;
    static double[] doubles;

    interface Loop {
        /** `n` may exceed the arrays, and `k` is small, of either sign. */
        long run(int n, int k);
    }

    static final Loop[] ELEMENTWISE = {
        (n, k) -> { int[] a = ints, b = moreInts; for (int i = 0; i < n; i++) a[i] = (a[i] * k + b[i] * 3 >> 2) ^ b[i] >>> 5 << 1; return 0; },
        (n, k) -> { int[] a = ints, b = moreInts; for (int i = 0; i < n; i++) a[i + k] = b[i] + 1; return 0; },
        (n, k) -> { int[] a = ints, b = moreInts; for (int i = 0; i < n; i++) { a[i] = i * 3; b[i + k] -= a[i]; } return 0; },
        (n, k) -> { int[] a = ints; for (int i = 1; i < n; i++) a[i] = a[i - 1] + k; return 0; },
        (n, k) -> { int[] a = ints; for (int i = 0; i <= n; i++) a[i] = a[i + 1] - a[i + 2]; return 0; },
        (n, k) -> { int[] a = ints, b = moreInts; for (int i = 0; i < n; i++) a[i] += b[20]; return 0; },
        (n, k) -> { int[] a = ints; int i = k, j = 5; for (int left = n; left > 0; left--, j += 7) a[i++] = j; return i + j; },
        (n, k) -> { int[] a = ints; for (int i = k; i != n; i++) a[i] = Math.max(-a[i], k) + (a[i] < 9 ? 1 : 0); return 0; },
        (n, k) -> { for (int i = 0; i < n; i++) ints[i] = bytes[i] * shorts[i] + chars[i] + (byte) ints[i] + (char) ints[i]; return 0; },
        (n, k) -> { for (int i = 0; i < n; i++) { bytes[i] = (byte) (ints[i] >> 3); chars[i] = (char) ints[i]; } return 0; },
        (n, k) -> { byte[] a = bytes, b = moreBytes; for (int i = 0; i < n; i++) a[i] = (byte) (a[i] + b[i + k] ^ k); return 0; },
        (n, k) -> { byte[] a = bytes; for (int i = 0; i < n; i++) a[i] = (byte) ((a[i] & 0xff) > 200 ? k : a[i]); return 0; },
        (n, k) -> { byte[] a = bytes, b = moreBytes; for (int i = 0; i < n; i++) a[i] = (byte) ((a[i] & 0xff) + (b[i] & 0xff) >> 1); return 0; },
        (n, k) -> { byte[] a = bytes; for (int i = 0; i < n; i++) a[i] = (byte) (a[i] * 5 + (a[i] >> 2)); return 0; },
        (n, k) -> { byte[] a = bytes; for (int i = 0; i < n; i++) a[i] = (byte) (a[i] >>> 3); return 0; },
        (n, k) -> { byte[] a = bytes; char[] c = chars; for (int i = 0; i < n; i++) c[i + k] = (char) (a[i] & 0xff); return 0; },
        (n, k) -> { short[] s = shorts; char[] c = chars; for (int i = 0; i < n; i++) s[i] = (short) (s[i] < c[i] ? s[i] << 3 : c[i] >> 4); return 0; },
        (n, k) -> { short[] s = shorts; for (int i = 0; i < n; i++) s[i] = (short) (s[i] < k * 9000 ? (byte) s[i] : -s[i]); return 0; },
        (n, k) -> { long[] a = longs; for (int i = 0; i < n; i++) a[i] = (a[i] << 7 | a[i] >>> 9) - ints[i] + (ints[i] & 0xffffffffL) + bytes[i]; return 0; },
        (n, k) -> { float[] a = floats; for (int i = 1; i < n; i++) a[i - 1] = -(a[i] * k + ints[i]) / Math.abs(a[i + 1] - 0.25f); return 0; },
        (n, k) -> { double[] a = doubles; for (int i = 0; i < n; i++) a[i] = Math.sqrt(Math.abs(a[i])) * k - a[i] / 3; return 0; },
        (n, k) -> { Arrays.fill(longs, k); Arrays.fill(chars, 0, n, (char) k); Arrays.fill(doubles, 1, n, -0.0); return 0; },
        (n, k) -> { int[] a = ints; int i = 0; try { for (; i < n; i++) a[i] = moreInts[i + k]; } catch (RuntimeException e) { return i; } return -1; },
        (n, k) -> { int[] a = ints; int base = Integer.MAX_VALUE - 20; for (int i = base; i <= base + n; i++) a[i - base] = i; return 0; },
    };

    static final Loop[] REDUCTIONS = {
        (n, k) -> { int sum = k; for (int i = 0; i < n; i++) sum = sum + ints[i] * moreInts[i] - bytes[i]; return sum; },
        (n, k) -> { long sum = k; for (int i = 0; i < n; i++) sum += ints[i]; return sum; },
        (n, k) -> { long bits = k; for (long x : longs) bits ^= x; return bits; },
        (n, k) -> { int bits = ~k; for (int x : ints) bits &= x | 0x7ffffff0; return bits; },
        (n, k) -> { int least = k << 28; for (int i = 0; i < n; i++) least = Math.min(least, ints[i]); return least; },
        (n, k) -> { long most = k; for (long x : longs) most = Math.max(x, most); return most; },
        (n, k) -> { int count = 0; for (char c : chars) if (c > 30000) count++; return count; },
        (n, k) -> { int sum = k; int[] a = ints; for (int i = 0; i < n; i++) a[i] = sum += a[i]; return sum; },
        (n, k) -> { int sum = k; for (int x : ints) sum = x - sum; return sum; },
        (n, k) -> { int sum = k; for (int x : ints) sum = sum + x ^ x; return sum; },
        (n, k) -> { int sum = k; for (int x : ints) sum += sum < x ? 1 << 26 : 0; return sum; },
        (n, k) -> { float sum = 0; for (float x : floats) sum += x; return Float.floatToIntBits(sum); },
    };

    static final Loop[] SEARCHES = {
        (n, k) -> { byte[] a = bytes; int i = 0; while (i < n && a[i] != k * 37) i++; return i; },
        (n, k) -> { byte[] a = bytes; for (int i = 0; i < n; i++) if ((a[i] & 0xff) == k * 37) return i; return -1; },
        (n, k) -> { int[] a = ints.clone(), b = ints; a[n / 2]++; for (int i = 0; i < n; i++) if (a[i] != b[i]) return i; return -1; },
        (n, k) -> { long[] a = longs; long x = a[n - 3]; for (int i = 0; i < a.length; i++) if (a[i] == x) return i; return -1; },
        (n, k) -> { char[] c = chars; byte[] a = bytes; int i = 0; for (; i < n && c[i] < 64000; i++) a[i + k] = (byte) c[i]; return i; },
        (n, k) -> { char[] c = chars; byte[] a = bytes; for (int i = 0; i < n; i++) { a[i] = 1; if (c[i] > 64000) return i; } return -1; },
    };

    static void fill(int length, boolean overlaps) {
        RANDOM.nextBytes(bytes = new byte[length]);
        ints = new int[length];
        shorts = new short[length];
        chars = new char[length];
        longs = new long[length];
        floats = new float[length];
        doubles = new double[length];
        for (int i = 0; i < length; i++) {
            long bits = longs[i] = RANDOM.nextLong();
            ints[i] = (int) bits;
            shorts[i] = (short) (bits >> 32);
            chars[i] = (char) (bits >> 48);
            floats[i] = i % 29 == 28 ? -0f : shorts[i] / 7f;
            doubles[i] = i % 31 == 30 ? Double.NaN : ints[i] / 11.0;
        }
        moreInts = overlaps ? ints : length == 9 ? null : Arrays.copyOf(ints, length + 3);
        moreBytes = overlaps ? bytes : Arrays.copyOf(bytes, length + 3);
    }

    static long digest() {
        Object[] all = {bytes, moreBytes, shorts, chars, ints, moreInts, longs, floats, doubles};
        return Arrays.deepHashCode(all);
    }

    public static void main(String[] args) {
        int[][] cases = {{0, 0, 0}, {9, 9, 0}, {16, 16, 0}, {40, 33, 1}, {40, 30, 7}, {40, 31, 8}, {70, 50, 15}, {70, 50, 16}, {70, 99, 3}, {70, 70, -2}};
        for (Loop[] loops : new Loop[][] {ELEMENTWISE, REDUCTIONS, SEARCHES}) {
            for (Loop loop : loops) {
                long hash = 0;
                for (int index = 0; index < 2 * cases.length; index++) {
                    int[] it = cases[index / 2];
                    fill(it[0], index % 2 == 0);
                    try {
                        hash += loop.run(it[1], it[2]);
                    } catch (RuntimeException e) {
                        hash += e.getClass().getName().length();
                    }
                    hash = hash * 31 + digest();
                }
                System.out.println(hash);
            }
        }
    }
}
