import java.math.*;
import java.util.Random;

/** `BigInteger` and `BigDecimal`. */
public class BigNumbers {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 40; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        BigInteger prime = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
        System.out.println(factorial + " " + factorial.sqrt() + " " + factorial.negate().shiftRight(70).toString(36));
        System.out.println(factorial.modPow(BigInteger.valueOf(65537), prime) + " " + factorial.modInverse(prime));
        BigInteger large = new BigInteger(3000, new Random(1));
        BigInteger[] parts = large.multiply(large.add(prime)).divideAndRemainder(large.shiftRight(100));
        System.out.println(parts[0].hashCode() + " " + parts[1].bitCount() + " " + large.gcd(factorial) + " " + factorial.doubleValue());

        BigDecimal price = new BigDecimal("1234.5650");
        for (RoundingMode mode : RoundingMode.values()) {
            try {
                System.out.println(mode + " " + price.setScale(2, mode) + " " + price.negate().setScale(-1, mode));
            } catch (ArithmeticException e) {
                System.out.println(mode + " " + e);
            }
        }
        System.out.println(BigDecimal.ONE.divide(BigDecimal.valueOf(7), MathContext.DECIMAL128) + " " + new BigDecimal(0.1));
        System.out.println(BigDecimal.valueOf(2).sqrt(new MathContext(40)) + " " + price.pow(5).stripTrailingZeros());
        System.out.println(price.movePointLeft(12).toEngineeringString() + " " + price.remainder(BigDecimal.TEN) + " " + price.floatValue());
        System.out.println(String.format("%,.3f %x", price, prime));
    }
}
