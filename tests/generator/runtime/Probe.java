package generator.runtime;

/** The inputs of the `Routines` programs, which no optimizer can know, and the checksum of their results. */
public final class Probe {
    private static final long[] EDGES = {0, 1, -1, 2, 31, 32, 63, 64, 127, 128, -128, 255, 32767, 32768, 65535,
        Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE - 20, Integer.MIN_VALUE + 20, 1L << 32, Long.MAX_VALUE,
        Long.MIN_VALUE};
    private static final double[] REAL_EDGES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, 0.5, -0.5, 2.5, 0x1p31, -0x1p31, 0x1p63, -0x1p63, 1e-40, 1e-310, 3e38, 16777217};

    private static long state, checksum;

    private Probe() {}

    public static void start(long seed) {
        state = seed;
        checksum = 0;
    }

    public static int below(int limit) {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 33) % limit;
    }

    public static long integer() {
        return switch (below(4)) {
            case 0 -> EDGES[below(EDGES.length)];
            case 1 -> state >> below(64);
            default -> below(24) - 4;
        };
    }

    public static double real() {
        return below(12) == 0 ? REAL_EDGES[below(REAL_EDGES.length)] : (below(2000) - 500) / 7.0;
    }

    /** Most arrays are longer than most loops. */
    public static int length() {
        return below(16) == 0 ? below(20) : 40 + below(12);
    }

    public static <T> T either(T a, T b) {
        return below(40) == 0 ? null : below(2) == 0 ? a : b;
    }

    public static boolean[] fill(boolean[] array) {
        for (int i = 0; i < array.length; i++) array[i] = below(2) == 0;
        return array;
    }

    public static byte[] fill(byte[] array) {
        for (int i = 0; i < array.length; i++) array[i] = (byte) integer();
        return array;
    }

    public static short[] fill(short[] array) {
        for (int i = 0; i < array.length; i++) array[i] = (short) integer();
        return array;
    }

    public static char[] fill(char[] array) {
        for (int i = 0; i < array.length; i++) array[i] = (char) integer();
        return array;
    }

    public static int[] fill(int[] array) {
        for (int i = 0; i < array.length; i++) array[i] = (int) integer();
        return array;
    }

    public static long[] fill(long[] array) {
        for (int i = 0; i < array.length; i++) array[i] = integer();
        return array;
    }

    public static float[] fill(float[] array) {
        for (int i = 0; i < array.length; i++) array[i] = (float) real();
        return array;
    }

    public static double[] fill(double[] array) {
        for (int i = 0; i < array.length; i++) array[i] = real();
        return array;
    }

    public static void mix(long value) {
        checksum = Long.rotateLeft(checksum, 7) * 0x9e3779b97f4a7c15L + value;
    }

    /** Java does not say which NaN an operation gives, so all count as one. */
    public static void mix(double value) {
        mix(Double.doubleToLongBits(value));
    }

    public static void mix(boolean value) {
        mix(value ? 1 : 2);
    }

    /** Tells exceptions apart without their names, which `shrink` may change. */
    public static void caught(Throwable thrown) {
        mix(thrown instanceof NullPointerException ? 3 : thrown instanceof ArithmeticException ? 4
            : thrown instanceof IndexOutOfBoundsException ? 5 : thrown instanceof ClassCastException ? 6
            : thrown instanceof ExceptionInInitializerError ? 7 : thrown instanceof NoClassDefFoundError ? 8
            : thrown instanceof ArrayStoreException ? 9 : thrown instanceof NegativeArraySizeException ? 10 : 11);
        if (thrown instanceof LinkageError && thrown.getClass() != ExceptionInInitializerError.class
            && thrown.getClass() != NoClassDefFoundError.class) throw (LinkageError) thrown;
    }

    public static void report(int round) {
        System.out.println(round + " " + Long.toHexString(checksum));
        checksum = 0;
    }
}
