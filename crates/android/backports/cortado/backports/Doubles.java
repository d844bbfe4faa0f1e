package cortado.backports;

@Of("java/lang/Double")
final class Doubles {
    @Below(24)
    static int hashCode(double a) {
        return Long.hashCode(Double.doubleToLongBits(a));
    }

    @Below(24)
    static double max(double a, double b) {
        return Math.max(a, b);
    }

    @Below(24)
    static double min(double a, double b) {
        return Math.min(a, b);
    }

    @Below(24)
    static double sum(double a, double b) {
        return a + b;
    }

    @Below(24)
    static boolean isFinite(double a) {
        return a - a == 0;
    }
}
