package cortado.backports;

import java.math.BigDecimal;
import java.math.BigInteger;

@Of("java/math/BigInteger")
final class BigNumbers {
    @Below(31)
    static byte byteValueExact(BigInteger value) {
        if (value.bitLength() >= 8) {
            throw new ArithmeticException("BigInteger out of byte range");
        }
        return value.byteValue();
    }

    @Below(31)
    static short shortValueExact(BigInteger value) {
        if (value.bitLength() >= 16) {
            throw new ArithmeticException("BigInteger out of short range");
        }
        return value.shortValue();
    }

    @Below(31)
    static int intValueExact(BigInteger value) {
        if (value.bitLength() >= 32) {
            throw new ArithmeticException("BigInteger out of int range");
        }
        return value.intValue();
    }

    @Below(31)
    static long longValueExact(BigInteger value) {
        if (value.bitLength() >= 64) {
            throw new ArithmeticException("BigInteger out of long range");
        }
        return value.longValue();
    }

    /** Older devices leave the scale of a zero. */
    @Of("java/math/BigDecimal")
    @Below(29)
    static BigDecimal stripTrailingZeros(BigDecimal value) {
        return value.signum() == 0 ? BigDecimal.ZERO : value.stripTrailingZeros();
    }
}
