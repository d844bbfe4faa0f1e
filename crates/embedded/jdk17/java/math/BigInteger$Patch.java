package java.math;

/** The products that HotSpot has intrinsics for. The runtime multiplies 64 bits at a time. */
final class BigInteger$Patch {
    /** The runtime's limit on the ints of a factor, and the least product of two lengths that is worth its call. */
    private static final int LONGEST = 512;
    private static final int LEAST_WORK = 24;

    private static int[] multiplyToLen(int[] x, int xLength, int[] y, int yLength, int[] product) {
        if (xLength > LONGEST || yLength > LONGEST || xLength * yLength < LEAST_WORK) {
            return implMultiplyToLen(x, xLength, y, yLength, product);
        }
        product = materialize(product, xLength + yLength);
        multiplyLimbs(x, xLength, y, yLength, product);
        return product;
    }

    private static int[] squareToLen(int[] x, int length, int[] product) {
        return multiplyToLen(x, length, x, length, product);
    }

    private static int[] implMontgomeryMultiply(int[] a, int[] b, int[] modulus, int length, long inverse, int[] product) {
        multiplyModulo(a, b, modulus, length, inverse, product);
        return product;
    }

    private static int[] implMontgomerySquare(int[] a, int[] modulus, int length, long inverse, int[] product) {
        multiplyModulo(a, a, modulus, length, inverse, product);
        return product;
    }

    private static native int[] implMultiplyToLen(int[] x, int xLength, int[] y, int yLength, int[] product);

    private static native int[] materialize(int[] array, int length);

    private static native void multiplyLimbs(int[] x, int xLength, int[] y, int yLength, int[] product);

    private static native void multiplyModulo(int[] a, int[] b, int[] modulus, int length, long inverse, int[] product);
}
