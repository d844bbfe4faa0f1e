package jdk.internal.cortado;

/** zlib. Bytes are an array and an index, or null and an address. The caller checks their range. */
public final class Zlib {
    public static final int OK = 0;
    public static final int STREAM_END = 1;
    public static final int NEEDS_DICTIONARY = 2;
    public static final int STREAM_ERROR = -2;
    public static final int DATA_ERROR = -3;
    public static final int MEMORY_ERROR = -4;
    public static final int NO_PROGRESS = -5;

    private Zlib() {}

    public static native int crc(int crc, byte[] array, long start, int length);

    public static native int adler(int adler, byte[] array, long start, int length);

    /** Returns a stream, or a status below 0. */
    public static native long openInflater(boolean raw);

    public static native long openDeflater(int level, int strategy, boolean raw);

    public static native int inflate(
            long stream, byte[] input, long inputStart, int inputLength,
            byte[] output, long outputStart, int outputLength);

    /** If {@code change} is odd, this sets the strategy in its next two bits and the level above them instead. */
    public static native int deflate(
            long stream, byte[] input, long inputStart, int inputLength,
            byte[] output, long outputStart, int outputLength, int flush, int change);

    public static native int inputLeft(long stream);

    public static native int outputLeft(long stream);

    public static native int checksum(long stream);

    public static native int setInflaterDictionary(long stream, byte[] array, long start, int length);

    public static native int setDeflaterDictionary(long stream, byte[] array, long start, int length);

    private static native byte[] lastError(long stream);

    @SuppressWarnings("deprecation")
    public static String message(long stream) {
        byte[] message = lastError(stream);
        return message == null ? null : new String(message, 0);
    }

    public static long opened(long result) {
        if (result == MEMORY_ERROR) {
            throw new OutOfMemoryError();
        }
        if (result < 0) {
            throw new IllegalArgumentException();
        }
        return result;
    }

    /** The bytes read and written, 31 bits each, then two flags: what the JDK expects of a step. */
    public static long progress(long stream, int inputLength, int outputLength, int status, boolean flag) {
        long read = inputLength - inputLeft(stream);
        long written = outputLength - outputLeft(stream);
        return read | written << 31 | (status == STREAM_END ? 1L << 62 : 0) | (flag ? 1L << 63 : 0);
    }
}
