/** The library's arithmetic that processors have instructions for, over edge cases. */
public class MachineArithmetic {
    static final long[] INTEGERS = {0, 1, -1, 0x80, 0x1234_5678_9abc_def0L, Long.MIN_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.7, 0.1, 1e300, 0x1p52, Double.NaN, Double.NEGATIVE_INFINITY};

    public static void main(String[] args) {
        for (long wide : INTEGERS) {
            int narrow = (int) wide;
            print(Integer.bitCount(narrow), Long.bitCount(wide), Integer.reverseBytes(narrow), Long.reverseBytes(wide),
                    Integer.reverse(narrow), Long.reverse(wide), Long.rotateLeft(wide, 13), Integer.rotateRight(narrow, 7));
            for (long other : INTEGERS) {
                print(wide << other, narrow >> other, wide >>> other, ~wide & other, Long.compareUnsigned(wide, other),
                        Integer.compareUnsigned(narrow, (int) other) < 0 ? 1 : 0, Math.min(wide, other), Math.max(narrow, (int) other));
            }
        }
        for (double real : REALS) {
            float single = (float) real;
            print(bits(Math.floor(real)), bits(Math.ceil(real)), bits(Math.rint(real)), bits(Math.abs(single)),
                    bits((float) Math.sqrt(single)), bits(Math.fma(real, 10.0, -1.0)), bits(Math.fma(single, 10f, -1f)));
            for (double other : REALS) {
                print(bits(Math.min(real, other)), bits(Math.max(real, other)), bits(Math.min(single, (float) other)),
                        bits(Math.max(single, (float) other)));
            }
        }
        print(Long.bitCount(0xf0f0L), bits(Math.rint(-2.5)), bits(Math.min(0.0, -0.0)), bits(Math.fma(0.1, 10.0, -1.0)));
    }

    static long bits(double real) {
        return Double.doubleToLongBits(real);
    }

    static void print(long... numbers) {
        System.out.println(java.util.Arrays.toString(numbers));
    }
}
