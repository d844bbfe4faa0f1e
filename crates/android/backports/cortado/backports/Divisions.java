package cortado.backports;

@Of({"java/lang/Math", "java/lang/StrictMath"})
final class Divisions {
    @Below(24)
    static int floorDiv(int a, int b) {
        return (a ^ b) < 0 && a % b != 0 ? a / b - 1 : a / b;
    }

    @Below(24)
    static int floorMod(int a, int b) {
        return a - floorDiv(a, b) * b;
    }

    @Below(35)
    static int ceilDiv(int a, int b) {
        return (a ^ b) >= 0 && a % b != 0 ? a / b + 1 : a / b;
    }

    @Below(35)
    static int ceilMod(int a, int b) {
        return a - ceilDiv(a, b) * b;
    }

    @Below(24)
    static long floorDiv(long a, long b) {
        return (a ^ b) < 0 && a % b != 0 ? a / b - 1 : a / b;
    }

    @Below(24)
    static long floorMod(long a, long b) {
        return a - floorDiv(a, b) * b;
    }

    @Below(35)
    static long ceilDiv(long a, long b) {
        return (a ^ b) >= 0 && a % b != 0 ? a / b + 1 : a / b;
    }

    @Below(35)
    static long ceilMod(long a, long b) {
        return a - ceilDiv(a, b) * b;
    }

    @Below(31)
    static long floorDiv(long a, int b) {
        return floorDiv(a, (long) b);
    }

    @Below(31)
    static int floorMod(long a, int b) {
        return (int) floorMod(a, (long) b);
    }

    @Below(35)
    static long ceilDiv(long a, int b) {
        return ceilDiv(a, (long) b);
    }

    @Below(35)
    static int ceilMod(long a, int b) {
        return (int) ceilMod(a, (long) b);
    }
}
