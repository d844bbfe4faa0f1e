import java.util.Arrays;

/** Runs every DEX instruction that Java source can lead to, in each of its forms. */
public class Instructions {
    interface Wide {
        long six(int a, long b, int c, double d);

        int one();
    }

    static class Base implements Wide {
        Base(int a, long b, int c, double d) {
            use(a + b * c - d);
        }

        public long six(int a, long b, int c, double d) {
            return a - b * c + (long) d;
        }

        public int one() {
            return 1;
        }
    }

    static final class Derived extends Base {
        Derived(int a, long b) {
            super(a, b, a, b);
        }

        @Override
        public long six(int a, long b, int c, double d) {
            return super.six(c, b, a, d) + super.one();
        }
    }

    static long checksum;
    static boolean sharedBoolean; static byte sharedByte; static char sharedChar; static short sharedShort;
    static int sharedInt; static long sharedLong; static float sharedFloat; static double sharedDouble;
    static String sharedString;
    boolean ownBoolean; byte ownByte; char ownChar; short ownShort; int ownInt; long ownLong; float ownFloat;
    double ownDouble; String ownString;

    static long use(long value) {
        checksum = Long.rotateLeft(checksum, 5) * 31 + value;
        return value;
    }

    static int use(int value) {
        return (int) use((long) value);
    }

    static float use(float value) {
        use(Float.floatToIntBits(value));
        return value;
    }

    static double use(double value) {
        use(Double.doubleToLongBits(value));
        return value;
    }

    static void use(boolean value) {
        use(value ? 3 : 4);
    }

    static void use(String value) {
        use(value.hashCode());
    }

    // In each, the operands first outlive the operation, which takes three registers. Then the left one dies in it.
    static void arithmetic(int a, int b) {
        use(a + b); use(a - b); use(a * b); use(a / b); use(a % b); use(a & b); use(a | b); use(a ^ b); use(a << b);
        use(a >> b); use(a >>> b);
        use(use(a) + b); use(use(a) - b); use(use(a) * b); use(use(a) / b); use(use(a) % b); use(use(a) & b);
        use(use(a) | b); use(use(a) ^ b); use(use(a) << b); use(use(a) >> b); use(use(a) >>> b);
        use(a + 7); use(a * 7); use(a / 7); use(a % 7); use(a & 7); use(a | 7); use(a ^ 7); use(a + 1001);
        use(a * 1001); use(a / 1001); use(a % 1001); use(a & 1001); use(a | 1001); use(a ^ 1001); use(7 - a);
        use(1001 - a); use(a << 3); use(a >> 3); use(a >>> 3); use(-a); use(~a); use((long) a); use((float) a);
        use((double) a); use((byte) a); use((char) a); use((short) a); use(a); use(b);
    }

    static void arithmetic(long a, long b, int n) {
        use(a + b); use(a - b); use(a * b); use(a / b); use(a % b); use(a & b); use(a | b); use(a ^ b); use(a << n);
        use(a >> n); use(a >>> n);
        use(use(a) + b); use(use(a) - b); use(use(a) * b); use(use(a) / b); use(use(a) % b); use(use(a) & b);
        use(use(a) | b); use(use(a) ^ b); use(use(a) << n); use(use(a) >> n); use(use(a) >>> n);
        use(-a); use(~a); use((int) a); use((float) a); use((double) a); use(a < b); use(a); use(b); use(n);
    }

    static void arithmetic(float a, float b) {
        use(a + b); use(a - b); use(a * b); use(a / b); use(a % b);
        use(use(a) + b); use(use(a) - b); use(use(a) * b); use(use(a) / b); use(use(a) % b);
        use(-a); use((int) a); use((long) a); use((double) a); use(a < b); use(a > b); use(a); use(b);
    }

    static void arithmetic(double a, double b) {
        use(a + b); use(a - b); use(a * b); use(a / b); use(a % b);
        use(use(a) + b); use(use(a) - b); use(use(a) * b); use(use(a) / b); use(use(a) % b);
        use(-a); use((int) a); use((long) a); use((float) a); use(a < b); use(a > b); use(a); use(b);
    }

    static void branches(int a, int b) {
        if (a == b) use(0); if (a != b) use(1); if (a < b) use(2); if (a >= b) use(3); if (a > b) use(4);
        if (a <= b) use(5);
        if (a == 0) use(0); if (a != 0) use(1); if (a < 0) use(2); if (a >= 0) use(3); if (a > 0) use(4);
        if (a <= 0) use(5);
        switch (a) {
            case -1 -> use(10);
            case 0 -> use(11L);
            case 1 -> use(12f);
            case 2 -> use(13d);
            case 3 -> use("14");
            case 4 -> use(true);
            default -> use(b);
        }
        switch (b) {
            case Integer.MIN_VALUE -> use(a);
            case -70_000 -> use(a + 1);
            case -1 -> use(21L);
            case 33 -> use(22f);
            case 1000 -> use(23d);
            case 70_001 -> use("24");
            case 100_003, 200_003, 300_007, 400_009, 500_009, 600_011, 700_001, 800_011, 900_001 -> use(-b);
            case Integer.MAX_VALUE -> use(false);
            default -> use(b);
        }
    }

    static void constants() {
        use(-8); use(7); use(8); use(-32768); use(32767); use(32768); use(0x7fff0000); use(0x80000000);
        use(0x12345678); use(-1L); use(32767L); use(32768L); use(0x7fffffffL); use(0x80000000L); use(0x7ff8L << 48);
        use(0x123456789abcdefL); use(1f); use(0.1f); use(-0f); use(2d); use(0.1d); use(-0d);
        use(Instructions.class.getName().isEmpty());
    }

    void store(int seed) {
        ownBoolean = sharedBoolean; ownByte = sharedByte; ownChar = sharedChar; ownShort = sharedShort;
        ownInt = sharedInt; ownLong = sharedLong; ownFloat = sharedFloat; ownDouble = sharedDouble;
        ownString = sharedString;
        sharedBoolean = seed < 0; sharedByte = (byte) seed; sharedChar = (char) seed; sharedShort = (short) seed;
        sharedInt = seed; sharedLong = seed * 4294967311L; sharedFloat = seed / 3f; sharedDouble = seed / 7d;
        sharedString = String.valueOf(seed);
    }

    void load() {
        use(ownBoolean); use(ownByte); use(ownChar); use(ownShort); use(ownInt); use(ownLong); use(ownFloat);
        use(ownDouble); use(ownString);
    }

    static void swap(int i, boolean[] z, byte[] b, char[] c, short[] s, int[] n, long[] j, Object[] l) {
        z[i] = z[1 - i]; b[i] = b[1 - i]; c[i] = c[1 - i]; s[i] = s[1 - i]; n[i] = n[1 - i]; j[i] = j[1 - i];
        l[i] = l[1 - i];
        use(z[0]); use(b[0]); use(c[0]); use(s[0]); use(n[0]); use(j[0]); use((String) l[0]); use(l.length);
    }

    static synchronized void objects(Object value, int a, int b) {
        use(value instanceof Wide);
        Derived derived = new Derived(a, b);
        use(derived.six(a, b, b, a) + derived.one());
        use(new Base(b, a, a, b).one());
        try {
            Wide wide = (Wide) value;
            use(wide.six(b, a, b, a) + wide.one());
            if (a < b) throw new IllegalStateException();
        } catch (ClassCastException | IllegalStateException e) {
            use(e instanceof ClassCastException);
        }
        use(Arrays.hashCode(new int[] {a, b, a}));
        use(Arrays.hashCode(new int[] {a, b, b, a, a + b, a, b}));
        use(Arrays.hashCode(new short[] {1, -2, 3, -4, 5, -6, 7, 300}));
    }

    static void report(String part) {
        System.out.println(part + " " + checksum);
    }

    public static void main(String[] args) {
        int[] values = {0, 1, 2, 3, 4, -1, 33, 1000, -70_000, 70_001, Integer.MIN_VALUE, Integer.MAX_VALUE};
        Instructions self = new Instructions();
        self.store(5);
        constants();
        report("constants");
        for (int a : values) {
            for (int b : values) {
                if (b != 0) arithmetic(a, b);
                if (b != 0) arithmetic(a * 4294967311L, b, b);
                arithmetic(a / 3f, b);
                arithmetic((double) a / b, b);
                branches(a, b);
            }
            report("arithmetic");
            self.store(a);
            self.load();
            swap(a & 1, new boolean[] {true, false}, new byte[] {-1, 2}, new char[] {0xffff, 2}, new short[] {-1, 2},
                new int[] {a, 2}, new long[] {-1, a}, new String[] {"a", "b"});
            objects(a % 2 == 0 ? new Derived(a, 1) : "text", a, 3);
            report("objects");
        }
    }
}
