package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;

import java.io.FileDescriptor;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Random;
import jdk.internal.cortado.SocketAddresses;
import jdk.internal.cortado.Sockets;

class UnixDomainSockets$Patch {
    private static boolean init() {
        return true;
    }

    /** The default generator does not block either, and needs no provider. */
    private static Random getRandom() {
        return new SecureRandom();
    }

    private static int socket0() throws IOException {
        return Sockets.check(Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_STREAM));
    }

    private static void bind0(FileDescriptor fd, byte[] path) throws IOException {
        Sockets.check(Sockets.bind(fdVal(fd), SocketAddresses.ofPath(path)));
    }

    private static int connect0(FileDescriptor fd, byte[] path) throws IOException {
        return Net$Patch.connectTo(fd, SocketAddresses.ofPath(path));
    }

    private static int accept0(FileDescriptor fd, FileDescriptor accepted, Object[] out) throws IOException {
        byte[] peer = new byte[SocketAddresses.LARGEST];
        int result = Net$Patch.acceptFrom(fd, accepted, peer);
        out[0] = SocketAddresses.path(peer);
        return result;
    }

    private static byte[] localAddress0(FileDescriptor fd) throws IOException {
        return SocketAddresses.path(SocketAddresses.ofSocket(fdVal(fd), false));
    }
}
