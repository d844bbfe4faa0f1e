package sun.nio.ch;

import java.io.IOException;
import java.net.InetAddress;
import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.SocketAddresses;
import jdk.internal.cortado.Sockets;

/** The socket that inetd or systemd gives a service as its standard input. */
class InheritedChannel$Patch {
    private static final int SO_TYPE = 3;

    private static int dup(int fd) throws IOException {
        return Posix.check(Posix.duplicate(fd, -1));
    }

    private static void dup2(int fd, int onto) throws IOException {
        Posix.check(Posix.duplicate(fd, onto));
    }

    /** The JDK numbers the modes as Linux does, and the types of sockets too. */
    private static int open0(String path, int mode) throws IOException {
        return Posix.check(Posix.open(Posix.AT_FDCWD, Platform.encode(path), mode, 0));
    }

    private static void close0(int fd) throws IOException {
        Posix.check(Posix.close(fd));
    }

    private static int soType0(int fd) {
        byte[] type = Sockets.ints(-1);
        Sockets.getOption(fd, Sockets.SOL_SOCKET, SO_TYPE, type);
        return Sockets.intAt(type, 0);
    }

    private static int addressFamily(int fd) throws IOException {
        return switch (SocketAddresses.family(SocketAddresses.ofSocket(fd, false))) {
            case Sockets.AF_INET -> InheritedChannel.AF_INET;
            case Sockets.AF_INET6 -> InheritedChannel.AF_INET6;
            case Sockets.AF_UNIX -> InheritedChannel.AF_UNIX;
            default -> InheritedChannel.AF_UNKNOWN;
        };
    }

    private static boolean isConnected(int fd) {
        return Sockets.address(fd, true, new byte[SocketAddresses.LARGEST]) == 0;
    }

    private static InetAddress inetPeerAddress0(int fd) throws IOException {
        return isConnected(fd) ? SocketAddresses.host(null, SocketAddresses.ofSocket(fd, true)) : null;
    }

    private static byte[] unixPeerAddress0(int fd) throws IOException {
        return SocketAddresses.path(SocketAddresses.ofSocket(fd, true));
    }

    private static int peerPort0(int fd) throws IOException {
        return SocketAddresses.port(SocketAddresses.ofSocket(fd, true));
    }
}
