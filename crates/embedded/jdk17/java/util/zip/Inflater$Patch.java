package java.util.zip;

import jdk.internal.cortado.Zlib;

public final class Inflater$Patch {
    private int inputConsumed;
    private int outputConsumed;

    private static long init(boolean raw) {
        return Zlib.opened(Zlib.openInflater(raw));
    }

    public static native void end(long stream);

    private static int getAdler(long stream) {
        return Zlib.checksum(stream);
    }

    private static void setDictionary(long stream, byte[] bytes, int offset, int length) {
        checkDictionary(stream, Zlib.setInflaterDictionary(stream, bytes, offset, length));
    }

    private static void setDictionaryBuffer(long stream, long address, int length) {
        checkDictionary(stream, Zlib.setInflaterDictionary(stream, null, address, length));
    }

    private static void checkDictionary(long stream, int status) {
        if (status != Zlib.OK) {
            throw new IllegalArgumentException(Zlib.message(stream));
        }
    }

    private long inflateBytesBytes(long stream, byte[] in, int inAt, int inLength, byte[] out, int outAt, int outLength)
            throws DataFormatException {
        return step(stream, in, inAt, inLength, out, outAt, outLength);
    }

    private long inflateBytesBuffer(long stream, byte[] in, int inAt, int inLength, long out, int outLength)
            throws DataFormatException {
        return step(stream, in, inAt, inLength, null, out, outLength);
    }

    private long inflateBufferBytes(long stream, long in, int inLength, byte[] out, int outAt, int outLength)
            throws DataFormatException {
        return step(stream, null, in, inLength, out, outAt, outLength);
    }

    private long inflateBufferBuffer(long stream, long in, int inLength, long out, int outLength)
            throws DataFormatException {
        return step(stream, null, in, inLength, null, out, outLength);
    }

    private long step(long stream, byte[] in, long inAt, int inLength, byte[] out, long outAt, int outLength)
            throws DataFormatException {
        int status = Zlib.inflate(stream, in, inAt, inLength, out, outAt, outLength);
        switch (status) {
            case Zlib.DATA_ERROR -> {
                inputConsumed = inLength - Zlib.inputLeft(stream);
                outputConsumed = outLength - Zlib.outputLeft(stream);
                throw new DataFormatException(Zlib.message(stream));
            }
            case Zlib.MEMORY_ERROR -> throw new OutOfMemoryError();
            case Zlib.STREAM_ERROR -> throw new InternalError(Zlib.message(stream));
            default -> {
                return Zlib.progress(stream, inLength, outLength, status, status == Zlib.NEEDS_DICTIONARY);
            }
        }
    }
}
