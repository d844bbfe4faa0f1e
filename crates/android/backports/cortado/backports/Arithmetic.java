package cortado.backports;

@Of({"java/lang/Math", "java/lang/StrictMath"})
final class Arithmetic {
    @Below(24)
    static float nextDown(float a) {
        return -Math.nextUp(-a);
    }

    @Below(24)
    static double nextDown(double a) {
        return -Math.nextUp(-a);
    }

    @Below(31)
    static long multiplyFull(int a, int b) {
        return (long) a * b;
    }

    @Below(31)
    static long multiplyHigh(long a, long b) {
        long lowA = a & 0xffffffffL;
        long lowB = b & 0xffffffffL;
        long first = (a >> 32) * lowB + (lowA * lowB >>> 32);
        long second = lowA * (b >> 32) + (first & 0xffffffffL);
        return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    }

    @Below(35)
    static long unsignedMultiplyHigh(long a, long b) {
        return multiplyHigh(a, b) + (a < 0 ? b : 0) + (b < 0 ? a : 0);
    }

    @Below(35)
    static int clamp(long value, int min, int max) {
        return (int) clamp(value, (long) min, (long) max);
    }

    @Below(35)
    static long clamp(long value, long min, long max) {
        if (min > max) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.max(min, Math.min(value, max));
    }

    @Below(35)
    static float clamp(float value, float min, float max) {
        if (min != min || max != max) {
            throw new IllegalArgumentException(min != min ? "min is NaN" : "max is NaN");
        }
        if (Float.compare(min, max) > 0) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.max(min, Math.min(value, max));
    }

    @Below(35)
    static double clamp(double value, double min, double max) {
        if (min != min || max != max) {
            throw new IllegalArgumentException(min != min ? "min is NaN" : "max is NaN");
        }
        if (Double.compare(min, max) > 0) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.max(min, Math.min(value, max));
    }
}
