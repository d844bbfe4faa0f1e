package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.SocketAddresses;
import jdk.internal.cortado.Sockets;

class DatagramChannelImpl$Patch {
    /** An address of no family ends the association. */
    private static void disconnect0(FileDescriptor fd, boolean isInet6) throws IOException {
        Sockets.check(Sockets.connect(fdVal(fd), new byte[SocketAddresses.INET6_SIZE]));
    }

    private static int receive0(FileDescriptor fd, long address, int length, long sender, boolean isConnected)
            throws IOException {
        int result;
        do {
            result = Sockets.receive(fdVal(fd), address, length, sender, SocketAddresses.INET6_SIZE);
        } while (result == -Sockets.ECONNREFUSED && !isConnected);
        return status(result);
    }

    private static int send0(FileDescriptor fd, long address, int length, long target, int targetLength)
            throws IOException {
        return status(Sockets.send(fdVal(fd), address, length, target, targetLength));
    }

    private static int status(int result) throws IOException {
        DatagramDispatcher$Patch.checkPort(result);
        boolean isTransient = result == -Posix.EAGAIN || result == -Posix.EINTR;
        return isTransient ? (int) IOUtil$Patch.status(result) : Sockets.check(result);
    }
}
