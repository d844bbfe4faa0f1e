package java.lang;

/** The JDK's own fused multiplication uses BigDecimal. */
final class Math$Patch {
    public static double fma(double a, double b, double c) {
        return fusedDouble(a, b, c);
    }

    public static float fma(float a, float b, float c) {
        return fusedFloat(a, b, c);
    }

    private static native double fusedDouble(double a, double b, double c);

    private static native float fusedFloat(float a, float b, float c);
}
