package java.nio;

import java.io.FileDescriptor;
import java.io.IOException;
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

    private static void force0(FileDescriptor fd, long address, long length) throws IOException {
        Posix.check(Posix.syncMapping(address, length));
    }
}
