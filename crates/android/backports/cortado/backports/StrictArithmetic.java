package cortado.backports;

/** What StrictMath gained later than Math. */
@Of("java/lang/StrictMath")
final class StrictArithmetic {
    @Below(34)
    static int negateExact(int a) {
        return Math.negateExact(a);
    }

    @Below(34)
    static int incrementExact(int a) {
        return Math.incrementExact(a);
    }

    @Below(34)
    static int decrementExact(int a) {
        return Math.decrementExact(a);
    }

    @Below(34)
    static long negateExact(long a) {
        return Math.negateExact(a);
    }

    @Below(34)
    static long incrementExact(long a) {
        return Math.incrementExact(a);
    }

    @Below(34)
    static long decrementExact(long a) {
        return Math.decrementExact(a);
    }
}
