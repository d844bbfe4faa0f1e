package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.Sockets;
import sun.net.ConnectionResetException;

class SocketDispatcher$Patch {
    private static int read0(FileDescriptor fd, long address, int length) throws IOException {
        return (int) readStatus(Posix.readMemory(fdVal(fd), address, length, -1));
    }

    private static long readv0(FileDescriptor fd, long vectors, int count) throws IOException {
        return readStatus(Posix.readVectors(fdVal(fd), vectors, count));
    }

    private static long readStatus(long result) throws IOException {
        if (result == -Sockets.ECONNRESET || result == -Posix.EPIPE) {
            throw new ConnectionResetException("Connection reset");
        }
        return IOUtil$Patch.readStatus(result);
    }
}
