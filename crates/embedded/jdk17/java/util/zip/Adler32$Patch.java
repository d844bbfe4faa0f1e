package java.util.zip;

import jdk.internal.cortado.Zlib;

final class Adler32$Patch {
    private static int update(int sum, int b) {
        return Zlib.adler(sum, new byte[] {(byte) b}, 0, 1);
    }

    private static int updateBytes(int sum, byte[] bytes, int offset, int length) {
        return Zlib.adler(sum, bytes, offset, length);
    }

    private static int updateByteBuffer(int sum, long address, int offset, int length) {
        return Zlib.adler(sum, null, address + offset, length);
    }
}
