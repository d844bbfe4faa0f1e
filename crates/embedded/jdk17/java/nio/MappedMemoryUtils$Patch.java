package java.nio;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import jdk.internal.cortado.Posix;

final class MappedMemoryUtils$Patch {
    private static boolean isLoaded0(long address, long length, long pageCount) throws IOException {
        return Posix.check(Posix.isResident(address, length)) != 0;
    }

    private static void load0(long address, long length) throws IOException {
        Posix.check(Posix.advise(address, length, true));
    }

    private static void unload0(long address, long length) throws IOException {
        Posix.check(Posix.advise(address, length, false));
    }

    static void force(FileDescriptor fd, long address, boolean isSync, long index, long length) {
        long intoPage = address + index & Posix.pageSize() - 1;
        int result = Posix.syncMapping(address + index - intoPage, length + intoPage);
        if (result < 0) {
            throw new UncheckedIOException(new IOException(Posix.message(result)));
        }
    }
}
