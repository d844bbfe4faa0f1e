import java.util.Arrays;
import java.util.Random;

/** Numeric arrays: matrix products, elimination, a heat stencil, image filters and dynamic programming. */
public class Matrices {
    static double[][] multiply(double[][] a, double[][] b) {
        double[][] product = new double[a.length][b[0].length];
        for (int i = 0; i < a.length; i++) {
            for (int k = 0; k < b.length; k++) {
                for (int j = 0; j < b[0].length; j++) product[i][j] += a[i][k] * b[k][j];
            }
        }
        return product;
    }

    static double[] solve(double[][] a, double[] b) {
        int n = b.length;
        for (int pivot = 0; pivot < n; pivot++) {
            for (int row = pivot + 1; row < n; row++) {
                double factor = a[row][pivot] / a[pivot][pivot];
                subtract(a[row], a[pivot], factor, pivot);
                b[row] -= factor * b[pivot];
            }
        }
        double[] x = new double[n];
        for (int row = n - 1; row >= 0; row--) {
            double sum = 0;
            for (int j = row + 1; j < n; j++) sum += a[row][j] * x[j];
            x[row] = (b[row] - sum) / a[row][row];
        }
        return x;
    }

    static void subtract(double[] target, double[] source, double factor, int from) {
        for (int j = from; j < target.length; j++) target[j] -= factor * source[j];
    }

    static float diffuse(float[] heat, int width, int steps) {
        float[] next = heat.clone();
        for (int step = 0; step < steps; step++) {
            for (int y = 1; y < heat.length / width - 1; y++) {
                for (int x = 1; x < width - 1; x++) {
                    int at = y * width + x;
                    next[at] = 0.25f * (heat[at - 1] + heat[at + 1] + heat[at - width] + heat[at + width]);
                }
            }
            float[] swap = heat;
            heat = next;
            next = swap;
        }
        return heat[heat.length / 2 + width / 2];
    }

    static int blend(int[] first, int[] second) {
        int[] mixed = new int[first.length], histogram = new int[256];
        for (int alpha = 0; alpha < 256; alpha += 32) {
            for (int i = 0; i < mixed.length; i++) mixed[i] = (first[i] * alpha + second[i] * (256 - alpha)) >> 8;
            for (int pixel : mixed) histogram[pixel]++;
        }
        int total = 0;
        for (int i = 0; i < mixed.length; i++) total += Math.abs(mixed[i] - first[i]);
        return total + Arrays.hashCode(histogram);
    }

    static int editDistance(int[] a, int[] b) {
        int[][] cost = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) cost[i][0] = i;
        for (int j = 0; j <= b.length; j++) cost[0][j] = j;
        for (int i = 1; i <= a.length; i++) {
            for (int j = 1; j <= b.length; j++) {
                int change = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
        }
        return cost[a.length][b.length];
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            int n = 140 + random.nextInt(40);
            double[][] a = new double[n][];
            for (int i = 0; i < n; i++) {
                a[i] = random.doubles(n).toArray();
                a[i][i] += n;
            }
            checksum = checksum * 31 + Arrays.hashCode(solve(multiply(a, a), a[0].clone()));
            float[] heat = new float[n * n];
            Arrays.fill(heat, 1f);
            for (int i = 0; i < 500; i++) heat[random.nextInt(heat.length)] = 100 * random.nextFloat();
            checksum += Float.floatToIntBits(diffuse(heat, n, 60));
            checksum += blend(random.ints(n * n, 0, 256).toArray(), random.ints(n * n, 0, 256).toArray());
            checksum += editDistance(random.ints(4 * n, 0, 4).toArray(), random.ints(4 * n, 0, 4).toArray());
        }
        System.out.println(checksum);
    }
}
