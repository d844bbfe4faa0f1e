package java.util.zip;

import jdk.internal.cortado.Zlib;

final class Deflater$Patch {
    private static long init(int level, int strategy, boolean raw) {
        return Zlib.opened(Zlib.openDeflater(level, strategy, raw));
    }

    private static int getAdler(long stream) {
        return Zlib.checksum(stream);
    }

    private static void setDictionary(long stream, byte[] bytes, int offset, int length) {
        checkDictionary(Zlib.setDeflaterDictionary(stream, bytes, offset, length));
    }

    private static void setDictionaryBuffer(long stream, long address, int length) {
        checkDictionary(Zlib.setDeflaterDictionary(stream, null, address, length));
    }

    private static void checkDictionary(int status) {
        if (status != Zlib.OK) {
            throw new IllegalArgumentException("a dictionary cannot be set now");
        }
    }

    private long deflateBytesBytes(
            long stream, byte[] in, int inAt, int inLength, byte[] out, int outAt, int outLength,
            int flush, int change) {
        return step(stream, in, inAt, inLength, out, outAt, outLength, flush, change);
    }

    private long deflateBytesBuffer(
            long stream, byte[] in, int inAt, int inLength, long out, int outLength, int flush, int change) {
        return step(stream, in, inAt, inLength, null, out, outLength, flush, change);
    }

    private long deflateBufferBytes(
            long stream, long in, int inLength, byte[] out, int outAt, int outLength,
            int flush, int change) {
        return step(stream, null, in, inLength, out, outAt, outLength, flush, change);
    }

    private long deflateBufferBuffer(
            long stream, long in, int inLength, long out, int outLength, int flush, int change) {
        return step(stream, null, in, inLength, null, out, outLength, flush, change);
    }

    private static long step(
            long stream, byte[] in, long inAt, int inLength, byte[] out, long outAt, int outLength,
            int flush, int change) {
        int status = Zlib.deflate(stream, in, inAt, inLength, out, outAt, outLength, flush, change);
        if (status == Zlib.STREAM_ERROR) {
            throw new InternalError(Zlib.message(stream));
        }
        boolean changeIsPending = (change & 1) != 0 && status == Zlib.NO_PROGRESS;
        return Zlib.progress(stream, inLength, outLength, status, changeIsPending);
    }
}
