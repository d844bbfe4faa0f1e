import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;

/** Long arithmetic, BigInteger and BigDecimal: primes, Collatz chains, bit boards, powers and interest. */
public class Numbers {
    static long power(long base, long exponent, long modulus) {
        long result = 1;
        for (; exponent > 0; exponent >>= 1) {
            if ((exponent & 1) == 1) result = result * base % modulus;
            base = base * base % modulus;
        }
        return result;
    }

    static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    static int collatz(long n) {
        int steps = 0;
        for (; n != 1; steps++) n = n % 2 == 0 ? n / 2 : Math.addExact(Math.multiplyExact(n, 3), 1);
        return steps;
    }

    static long mix(long state) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            state = Long.rotateLeft(state * 6364136223846793005L + 1442695040888963407L, 23);
            total += Long.bitCount(state) + Long.numberOfTrailingZeros(state) + Math.floorMod(state, 1_000_000_007L);
        }
        return total;
    }

    static BigInteger product(int from, int to) {
        if (from == to) return BigInteger.valueOf(from);
        int middle = (from + to) / 2;
        return product(from, middle).multiply(product(middle + 1, to));
    }

    static BigDecimal repay(BigDecimal debt, BigDecimal rate) {
        BigDecimal payment = debt.divide(BigDecimal.valueOf(200), 2, RoundingMode.HALF_UP);
        for (int month = 0; month < 360; month++) {
            debt = debt.add(debt.multiply(rate).setScale(2, RoundingMode.HALF_EVEN)).subtract(payment);
        }
        return debt;
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            for (int i = 0; i < 1000; i++) {
                long n = 1_000_001 + 2L * random.nextInt(500_000_000);
                if (power(2, n - 1, n) == 1) checksum++;
                checksum += gcd(n, 1 + random.nextInt(1_000_000)) + collatz(n % 1_000_000 + 1);
            }
            checksum = checksum * 31 + mix(random.nextLong());
            BigInteger modulus = new BigInteger(1024, random).setBit(0);
            checksum += new BigInteger(1000, random).modPow(new BigInteger(1024, random), modulus).longValue();
            int n = 1500 + random.nextInt(500);
            checksum += product(n / 2, n).divide(product(1, n / 2)).toString().hashCode();
            BigInteger previous = BigInteger.ONE, current = BigInteger.valueOf(round);
            for (int i = 0; i < n; i++) {
                BigInteger next = previous.add(current);
                previous = current;
                current = next;
            }
            checksum += current.mod(modulus).hashCode();
            for (int i = 0; i < 10; i++) {
                checksum += repay(BigDecimal.valueOf(random.nextInt(90_000_000), 2), BigDecimal.valueOf(random.nextInt(500), 5)).longValue();
            }
        }
        System.out.println(checksum);
    }
}
