/** The loops that `bench/kernels` models. `bench/c/kernels.c` has the same ones, under the same names. */
public class Kernels {
    static int intDot(int[] a, int[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += a[i] * b[i];
        return sum;
    }

    static int stringHash(char[] text) {
        int hash = 0;
        for (int i = 0; i < text.length; i++) hash = 31 * hash + text[i];
        return hash;
    }

    static int crc32(byte[] data, int[] table, int crc) {
        for (int i = 0; i < data.length; i++) crc = table[(crc ^ data[i]) & 0xff] ^ (crc >>> 8);
        return crc;
    }

    static int murmur3(int[] words, int hash) {
        for (int i = 0; i < words.length; i++) {
            int k = words[i] * 0xcc9e2d51;
            k = (k << 15 | k >>> 17) * 0x1b873593;
            hash ^= k;
            hash = (hash << 13 | hash >>> 19) * 5 + 0xe6546b64;
        }
        return hash;
    }

    static void grayscale(int[] pixels) {
        for (int i = 0; i < pixels.length; i++) {
            int p = pixels[i];
            int y = (77 * (p >> 16 & 0xff) + 150 * (p >> 8 & 0xff) + 29 * (p & 0xff)) >> 8;
            pixels[i] = p & 0xff000000 | y << 16 | y << 8 | y;
        }
    }

    static void fir4(short[] in, short[] out, int c0, int c1, int c2, int c3) {
        for (int i = 0; i < in.length - 3; i++) {
            out[i] = (short) ((c0 * in[i] + c1 * in[i + 1] + c2 * in[i + 2] + c3 * in[i + 3]) >> 15);
        }
    }

    static long longMoments(long[] values) {
        long sum = 0, squares = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i];
            squares += values[i] * values[i];
        }
        return squares - sum;
    }

    static void splitMix(long[] out, long state) {
        for (int i = 0; i < out.length; i++) {
            state += 0x9e3779b97f4a7c15L;
            long z = (state ^ state >>> 30) * 0xbf58476d1ce4e5b9L;
            z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
            out[i] = z ^ z >>> 31;
        }
    }

    static long multiplyAdd(int[] out, int[] in, int factor) {
        long k = factor & 0xffffffffL, carry = 0;
        for (int i = 0; i < in.length; i++) {
            long product = (in[i] & 0xffffffffL) * k + (out[i] & 0xffffffffL) + carry;
            out[i] = (int) product;
            carry = product >>> 32;
        }
        return carry;
    }

    static void daxpy(double[] x, double[] y, double a, int n) {
        for (int i = 0; i < n; i++) y[i] += a * x[i];
    }

    static void horner(float[] values) {
        for (int i = 0; i < values.length; i++) {
            float x = values[i];
            values[i] = ((0.25f * x + 0.5f) * x + 1.5f) * x + 2.0f;
        }
    }

    static void complexScale(float[] re, float[] im, float c, float s) {
        for (int i = 0; i < re.length; i++) {
            float x = re[i], y = im[i];
            re[i] = x * c - y * s;
            im[i] = x * s + y * c;
        }
    }

    static void stencil(double[] in, double[] out) {
        for (int i = 1; i < in.length - 1; i++) out[i] = 0.25 * in[i - 1] + 0.5 * in[i] + 0.25 * in[i + 1];
    }

    static double correlation(double[] x, double[] y, double meanX, double meanY) {
        double xx = 0, yy = 0, xy = 0;
        for (int i = 0; i < x.length; i++) {
            double dx = x[i] - meanX, dy = y[i] - meanY;
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
        return xy * xy / (xx * yy);
    }

    static void reverse(int[] a) {
        for (int i = 0, j = a.length - 1; i < j; i++, j--) {
            int first = a[i];
            a[i] = a[j];
            a[j] = first;
        }
    }

    static void histogram(byte[] data, int[] counts) {
        for (int i = 0; i < data.length; i++) counts[data[i] & 0xff]++;
    }

    static void prefixSum(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i];
            a[i] = sum;
        }
    }

    static void butterfly(int[] a, int[] b) {
        for (int i = 0; i < a.length; i++) {
            int x = a[i], y = b[i];
            a[i] = (x + y) >> 1;
            b[i] = (x - y) >> 1;
        }
    }

    /** Makes every kernel reachable, with arguments that the compiler cannot know. */
    public static void main(String[] arguments) {
        int n = arguments.length;
        byte[] bytes = new byte[n];
        short[] shorts = new short[n];
        int[] ints = new int[n], table = new int[n + 256];
        long[] longs = new long[n];
        float[] floats = new float[n];
        double[] doubles = new double[n];
        grayscale(ints);
        fir4(shorts, shorts, n, n, n, n);
        splitMix(longs, n);
        daxpy(doubles, doubles, n, n);
        horner(floats);
        complexScale(floats, floats, n, n);
        stencil(doubles, doubles);
        reverse(ints);
        histogram(bytes, table);
        prefixSum(ints);
        butterfly(ints, table);
        long sum = intDot(ints, table, n) + stringHash(new char[n]) + crc32(bytes, table, n) + murmur3(ints, n);
        sum += longMoments(longs) + multiplyAdd(table, ints, n) + (long) correlation(doubles, doubles, n, n);
        System.out.println(sum);
    }
}
