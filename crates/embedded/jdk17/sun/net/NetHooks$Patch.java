package sun.net;

import java.io.FileDescriptor;
import java.net.InetAddress;

/** The hooks serve only InfiniBand's Sockets Direct Protocol. */
final class NetHooks$Patch {
    static {
        int none = 0;
    }

    public static void beforeTcpBind(FileDescriptor fd, InetAddress address, int port) {}

    public static void beforeTcpConnect(FileDescriptor fd, InetAddress address, int port) {}
}
