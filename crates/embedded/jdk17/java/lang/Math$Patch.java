package java.lang;

/**
 * The C library's functions are within the one unit in the last place that Math allows, and several times as fast
 * as StrictMath's.
 */
final class Math$Patch {
    public static double sin(double a) {
        return sinInC(a);
    }

    public static double cos(double a) {
        return cosInC(a);
    }

    public static double exp(double a) {
        return expInC(a);
    }

    public static double log(double a) {
        return logInC(a);
    }

    public static double pow(double base, double exponent) {
        return exponent == 2 ? base * base : powInC(base, exponent);
    }

    public static long multiplyExact(long a, long b) {
        if (Math.multiplyHigh(a, b) != (a * b) >> 63) {
            throw new ArithmeticException("long overflow");
        }
        return a * b;
    }

    /** The JDK's own uses BigDecimal. */
    public static double fma(double a, double b, double c) {
        return fusedDouble(a, b, c);
    }

    public static float fma(float a, float b, float c) {
        return fusedFloat(a, b, c);
    }

    private static native double sinInC(double a);

    private static native double cosInC(double a);

    private static native double expInC(double a);

    private static native double logInC(double a);

    private static native double powInC(double base, double exponent);

    private static native double fusedDouble(double a, double b, double c);

    private static native float fusedFloat(float a, float b, float c);
}
