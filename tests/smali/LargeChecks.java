import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Prints how many elements are right in each array of `Large`, a class that the test generates. */
public class LargeChecks {
    static final long STEP = 0x9e3779b97f4a7c15L;

    static void count(int length, IntPredicate isRight) {
        System.out.print(IntStream.range(0, length).filter(isRight).count() + " ");
    }

    public static void main(String[] arguments) {
        byte[] bytes = Large.ofB();
        short[] shorts = Large.ofS();
        char[] chars = Large.ofC();
        int[] ints = Large.ofI();
        double[] doubles = Large.ofD();
        count(bytes.length, i -> bytes[i] == (byte) (i * STEP));
        count(shorts.length, i -> shorts[i] == (short) (i * STEP));
        count(chars.length, i -> chars[i] == (char) (i * STEP));
        count(ints.length, i -> ints[i] == (int) (i * STEP));
        count(doubles.length, i -> Double.doubleToRawLongBits(doubles[i]) == i * STEP);
        System.out.println(Large.text == "\u20ac".repeat(50_000).intern());
    }
}
