package sun.nio.ch;

import jdk.internal.cortado.SocketAddresses;
import jdk.internal.cortado.Sockets;

class NativeSocketAddress$Patch {
    private static int AFINET() {
        return Sockets.AF_INET;
    }

    private static int AFINET6() {
        return Sockets.AF_INET6;
    }

    private static int sizeofSockAddr4() {
        return SocketAddresses.INET_SIZE;
    }

    private static int sizeofSockAddr6() {
        return SocketAddresses.INET6_SIZE;
    }

    private static int sizeofFamily() {
        return Short.BYTES;
    }

    private static int offsetFamily() {
        return 0;
    }

    private static int offsetSin4Port() {
        return SocketAddresses.PORT_OFFSET;
    }

    private static int offsetSin4Addr() {
        return SocketAddresses.INET_OFFSET;
    }

    private static int offsetSin6Port() {
        return SocketAddresses.PORT_OFFSET;
    }

    private static int offsetSin6Addr() {
        return SocketAddresses.INET6_OFFSET;
    }

    private static int offsetSin6ScopeId() {
        return SocketAddresses.SCOPE_OFFSET;
    }

    private static int offsetSin6FlowInfo() {
        return SocketAddresses.FLOW_OFFSET;
    }
}
