package java.util.zip;

import jdk.internal.cortado.Zlib;

final class CRC32$Patch {
    private static int update(int sum, int b) {
        return Zlib.crc(sum, new byte[] {(byte) b}, 0, 1);
    }

    private static int updateBytes0(int sum, byte[] bytes, int offset, int length) {
        return Zlib.crc(sum, bytes, offset, length);
    }

    private static int updateByteBuffer0(int sum, long address, int offset, int length) {
        return Zlib.crc(sum, null, address + offset, length);
    }
}
