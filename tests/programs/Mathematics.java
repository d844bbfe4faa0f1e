import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** StrictMath gives the same bits everywhere. Each line is a digest of one function over all its ranges. */
public class Mathematics {
    static final int SAMPLES = Integer.getInteger("samples", 60);
    static final double[] EDGES = {
        0.0, -0.0, 1, -1, 0.5, 2, 22, 1000, 1e22, 709.9, -710.4, 710.5, 0x1p-28, 0x1p-55, Math.PI, Math.PI / 2,
        -Math.PI / 4, Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        // Its reduction has a first digit of over 24 bits.
        0x1.9e3d1a3045706p20,
        // The double that is nearest to a multiple of pi/2.
        6381956970095103.0 * 0x1p797,
    };

    static long state;

    static long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 29;
    }

    static double sample(int range) {
        double unit = (next() >> 10) * 0x1p-53;
        return switch (range) {
            case 0 -> Double.longBitsToDouble(next());
            case 1 -> unit;
            case 2 -> unit * 30;
            case 3 -> unit * 750;
            case 4 -> Math.scalb(unit, (int) (next() >> 57));
            case 5 -> Math.scalb(1 + Math.scalb(unit, -(int) (next() >>> 58)), (int) (next() >> 61)) - (next() >>> 63);
            default -> (next() >> 40 + (next() >>> 60)) * (Math.PI / 2) + Math.scalb(unit, -(int) (next() >>> 58));
        };
    }

    static long mix(long digest, double value) {
        return Long.rotateLeft(digest * 1099511628211L, 7) + Double.doubleToLongBits(value);
    }

    static void binary(String name, DoubleBinaryOperator function) {
        StringBuilder line = new StringBuilder(name);
        long digest = 0;
        for (double x : EDGES) {
            for (double y : EDGES) {
                digest = mix(digest, function.applyAsDouble(x, y));
            }
        }
        line.append(' ').append(Long.toHexString(digest));
        for (int range = 0; range < 7; range++) {
            digest = state = range;
            for (int i = 0; i < SAMPLES; i++) {
                digest = mix(digest, function.applyAsDouble(sample(range), sample(range)));
            }
            line.append(' ').append(Long.toHexString(digest));
        }
        System.out.println(line);
    }

    static void unary(String name, DoubleUnaryOperator function) {
        binary(name, (x, y) -> function.applyAsDouble(x));
    }

    public static void main(String[] args) {
        unary("sin", StrictMath::sin);
        unary("cos", StrictMath::cos);
        unary("tan", StrictMath::tan);
        unary("asin", StrictMath::asin);
        unary("acos", StrictMath::acos);
        unary("atan", StrictMath::atan);
        unary("sinh", StrictMath::sinh);
        unary("cosh", StrictMath::cosh);
        unary("tanh", StrictMath::tanh);
        unary("log", StrictMath::log);
        unary("log10", StrictMath::log10);
        unary("log1p", StrictMath::log1p);
        unary("exp", StrictMath::exp);
        unary("expm1", StrictMath::expm1);
        unary("sqrt", Math::sqrt);
        unary("cbrt", Math::cbrt);
        unary("floor", Math::floor);
        unary("ceil", Math::ceil);
        unary("rint", Math::rint);
        binary("atan2", StrictMath::atan2);
        binary("pow", StrictMath::pow);
        binary("hypot", StrictMath::hypot);
        binary("remainder", StrictMath::IEEEremainder);
        binary("fma", (x, y) -> Math.fma(x, y, -(x * y)));
        binary("fma float", (x, y) -> Math.fma((float) x, (float) y, -((float) x * (float) y)));
        System.out.println(Math.log10(1e15) + " " + Math.pow(3, 20) + " " + Math.sin(-0.0) + " " + Math.exp(0));
    }
}
