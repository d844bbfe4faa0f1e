import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Random;

/** The library's loops over strings and magnitudes, at every length around a word and around the runtime's share. */
public class BulkOperations {
    static final String SETTLED = "an initializer compares strings";
    static final boolean IS_EQUAL = SETTLED.equals("an initializer".concat(" compares strings"));
    static final int PLACES = SETTLED.indexOf('g') * 100 + SETTLED.compareTo("an initializer counts") + "\u4e00b".charAt(1);

    static long sum;

    static void add(long value) {
        sum = sum * 1_000_003 + value;
    }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    static String text(Random random, int length, char odd) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(3));
        if (length > 0) chars[random.nextInt(length)] = odd;
        return new String(chars);
    }

    static void strings(Random random, int length, char odd) {
        String text = text(random, length, odd), other = text.replace(odd, 'b');
        add(text.hashCode());
        add(text.equals(other) ? 1 : 0);
        add(text.equals(new String(text.toCharArray())) ? 1 : 0);
        add(text.compareTo(other));
        add(text.compareTo(text.substring(0, length / 2)));
        add(new StringBuilder(text).append('x').compareTo(new StringBuilder(other)));
        for (int start : new int[] {-1, 0, 3, 8, length - 1, length}) {
            add(text.indexOf(odd, start));
            add(text.indexOf(0, start));
            add(text.indexOf("abc", start));
            add(text.indexOf(text.substring(length * 2 / 3), start));
            add(new StringBuilder(text).append("zz").deleteCharAt(length + 1).indexOf("zz", start));
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        add(new String(bytes, StandardCharsets.UTF_8).hashCode());
        add(StandardCharsets.UTF_8.decode(ByteBuffer.wrap(bytes)).hashCode());
        add(StandardCharsets.US_ASCII.encode(CharBuffer.wrap(text.toCharArray())).hashCode());
    }

    static void magnitudes(Random random, int bits) {
        BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
        BigInteger a = new BigInteger(bits, random), b = new BigInteger(1 + random.nextInt(2 * bits), random);
        add(a.multiply(b).hashCode());
        add(a.multiply(a).hashCode());
        add(ones.pow(2).hashCode());
        add(ones.multiply(ones.shiftRight(32)).hashCode());
        add(a.modPow(BigInteger.valueOf(65_537), b.setBit(0)).hashCode());
        add(ones.clearBit(0).modPow(BigInteger.valueOf(1_000_003), ones).hashCode());
    }

    public static void main(String[] args) {
        System.out.println(IS_EQUAL + " " + PLACES);
        Random random = new Random(7);
        for (char odd : new char[] {'d', '\0', '\u0080', '\u00ff', '\u0100'}) {
            for (int length : new int[] {0, 1, 3, 7, 8, 9, 15, 16, 17, 33, 64, 67, 131}) strings(random, length, odd);
            report("strings");
        }
        for (int bits : new int[] {2, 33, 64, 160, 161, 192, 500, 1024, 2049}) magnitudes(random, bits);
        report("magnitudes");
        double[] reals = {0.0, -0.0, 1, -1, 7, -7.5, 0.3, 0x1p53 + 2, -0x1p62, 0x1p63, 1e300, 1 / 0.0, Double.NaN};
        for (double a : reals) {
            for (double b : reals) {
                add(Double.doubleToLongBits(a % b));
                add(Float.floatToIntBits((float) a % (float) b));
                add(Float.floatToIntBits((float) Math.pow(a, b)));
            }
        }
        report("reals");
        for (double angle : new double[] {0x1.6ac5b262ca1ffp849, 0x1.6ac5b262ca1ffp850, 0x1.6c6cbc45dc8dep5, 1e22}) {
            for (double[] pair : new double[][] {{Math.sin(angle), StrictMath.sin(angle)}, {Math.cos(angle), StrictMath.cos(angle)}}) {
                System.out.println(Math.abs(pair[0] - pair[1]) <= Math.ulp(pair[1]));
            }
        }
    }
}
