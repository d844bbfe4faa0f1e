package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;
import static sun.nio.ch.IOUtil$Patch.readStatus;
import static sun.nio.ch.IOUtil$Patch.status;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.PortUnreachableException;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.Sockets;

class DatagramDispatcher$Patch {
    static int read0(FileDescriptor fd, long address, int length) throws IOException {
        return (int) readStatus(checkPort(Posix.readMemory(fdVal(fd), address, length, -1)));
    }

    static long readv0(FileDescriptor fd, long vectors, int count) throws IOException {
        return readStatus(checkPort(Posix.readVectors(fdVal(fd), vectors, count)));
    }

    static int write0(FileDescriptor fd, long address, int length) throws IOException {
        return (int) status(checkPort(Posix.writeMemory(fdVal(fd), address, length, -1)));
    }

    static long writev0(FileDescriptor fd, long vectors, int count) throws IOException {
        return status(checkPort(Posix.writeVectors(fdVal(fd), vectors, count)));
    }

    /** The refusal of an earlier datagram fails a later call. */
    static long checkPort(long result) throws PortUnreachableException {
        if (result == -Sockets.ECONNREFUSED) {
            throw new PortUnreachableException();
        }
        return result;
    }
}
