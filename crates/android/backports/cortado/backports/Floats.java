package cortado.backports;

@Of("java/lang/Float")
final class Floats {
    @Below(24)
    static int hashCode(float a) {
        return Float.floatToIntBits(a);
    }

    @Below(24)
    static float max(float a, float b) {
        return Math.max(a, b);
    }

    @Below(24)
    static float min(float a, float b) {
        return Math.min(a, b);
    }

    @Below(24)
    static float sum(float a, float b) {
        return a + b;
    }

    @Below(24)
    static boolean isFinite(float a) {
        return a - a == 0;
    }

    @Below(36)
    static float float16ToFloat(short half) {
        int sign = (half & 0x8000) << 16;
        int shifted = (half & 0x7fff) << 13;
        if ((half & 0x7c00) == 0x7c00) {
            return Float.intBitsToFloat(sign | 0x7f800000 | shifted);
        }
        // The exponents' biases differ by 112. Scaling normalizes a subnormal too.
        return Float.intBitsToFloat(sign | shifted) * 0x1p112f;
    }

    @Below(36)
    static short floatToFloat16(float value) {
        int bits = Float.floatToRawIntBits(value);
        int sign = bits >>> 16 & 0x8000;
        if (value != value) {
            return (short) (sign | 0x7e00 | bits >>> 13 & 0x3ff);
        }
        double magnitude = Math.abs(value);
        int exponent = Math.max(Math.getExponent(magnitude), -14);
        if (exponent > 15) {
            return (short) (sign | 0x7c00);
        }
        // The leading bit, and a carry from rounding, each add one to the exponent.
        int significand = (int) Math.rint(Math.scalb(magnitude, 10 - exponent));
        return (short) (sign | (exponent + 14 << 10) + significand);
    }
}
