package jdk.net;

import static jdk.internal.cortado.Sockets.IPPROTO_TCP;
import static jdk.internal.cortado.Sockets.SOL_SOCKET;

import java.net.SocketException;
import jdk.internal.cortado.Sockets;

class LinuxSocketOptions$Patch {
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_QUICKACK = 12;
    private static final int SO_PEERCRED = 17;
    private static final int SO_INCOMING_NAPI_ID = 56;

    private static void set(int fd, int name, int value) throws SocketException {
        Sockets.checkOption(Sockets.setInt(fd, IPPROTO_TCP, name, value));
    }

    private static void setTcpKeepAliveProbes0(int fd, int count) throws SocketException {
        set(fd, TCP_KEEPCNT, count);
    }

    private static void setTcpKeepAliveTime0(int fd, int seconds) throws SocketException {
        set(fd, TCP_KEEPIDLE, seconds);
    }

    private static void setTcpKeepAliveIntvl0(int fd, int seconds) throws SocketException {
        set(fd, TCP_KEEPINTVL, seconds);
    }

    private static void setQuickAck0(int fd, boolean isOn) throws SocketException {
        set(fd, TCP_QUICKACK, isOn ? 1 : 0);
    }

    private static int getTcpKeepAliveProbes0(int fd) throws SocketException {
        return Sockets.getInt(fd, IPPROTO_TCP, TCP_KEEPCNT);
    }

    private static int getTcpKeepAliveTime0(int fd) throws SocketException {
        return Sockets.getInt(fd, IPPROTO_TCP, TCP_KEEPIDLE);
    }

    private static int getTcpKeepAliveIntvl0(int fd) throws SocketException {
        return Sockets.getInt(fd, IPPROTO_TCP, TCP_KEEPINTVL);
    }

    private static boolean getQuickAck0(int fd) throws SocketException {
        return Sockets.getInt(fd, IPPROTO_TCP, TCP_QUICKACK) != 0;
    }

    private static int getIncomingNapiId0(int fd) throws SocketException {
        return Sockets.getInt(fd, SOL_SOCKET, SO_INCOMING_NAPI_ID);
    }

    /** The user is in the high half, and the group in the low. The kernel gives the process before them. */
    private static long getSoPeerCred0(int fd) throws SocketException {
        byte[] credentials = Sockets.ints(0, 0, 0);
        Sockets.checkOption(Sockets.getOption(fd, SOL_SOCKET, SO_PEERCRED, credentials));
        int user = Sockets.intAt(credentials, Integer.BYTES);
        Sockets.checkOption(user == -1 ? -Sockets.ENOTCONN : 0);
        return (long) user << 32 | Sockets.intAt(credentials, 2 * Integer.BYTES) & 0xffffffffL;
    }

    private static boolean keepAliveOptionsSupported0() {
        return true;
    }

    private static boolean quickAckSupported0() {
        return true;
    }

    private static boolean incomingNapiIdSupported0() {
        return true;
    }
}
