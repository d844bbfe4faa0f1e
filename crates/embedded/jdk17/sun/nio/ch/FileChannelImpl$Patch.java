package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.cortado.Posix;

final class FileChannelImpl$Patch {
    private static final int MAP_RO = 0;
    private static final int MAP_PV = 2;

    private FileDescriptor fd;

    /** Despite its name, this gives the alignment of mappings. */
    private static long initIDs() {
        return Posix.pageSize();
    }

    private long map0(int kind, long position, long length, boolean isSync) throws IOException {
        final int read = 1, write = 2;
        final int shared = 1, copyOnWrite = 2;
        int flags = kind == MAP_PV ? copyOnWrite : shared;
        long address = Posix.map(IOUtil.fdVal(fd), kind == MAP_RO ? read : read | write, flags, position, length);
        if (address == -Posix.ENOMEM) {
            throw new OutOfMemoryError("Map failed");
        }
        return Posix.check(address);
    }

    private static int unmap0(long address, long length) throws IOException {
        return Posix.check(Posix.unmap(address, length));
    }

    private long transferTo0(FileDescriptor from, long position, long count, FileDescriptor to) throws IOException {
        int most = (int) Math.min(count, Integer.MAX_VALUE);
        int result = Posix.transfer(IOUtil.fdVal(to), IOUtil.fdVal(from), position, most);
        return result == -Posix.EINVAL ? IOStatus.UNSUPPORTED_CASE : IOUtil$Patch.status(result);
    }

    /** The most that Linux moves in one call. */
    private static int maxDirectTransferSize0() {
        return 0x7ffff000;
    }
}
