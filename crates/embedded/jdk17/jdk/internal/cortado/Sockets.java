package jdk.internal.cortado;

import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.SocketException;

/**
 * System calls on sockets, in the manner of {@link Posix}. An address is a {@code sockaddr}, which
 * {@link SocketAddresses} makes and reads. Linux gives these constants the same values on every target.
 */
public final class Sockets {
    public static final int AF_UNSPEC = 0;
    public static final int AF_UNIX = 1;
    public static final int AF_INET = 2;
    public static final int AF_INET6 = 10;
    public static final int AF_PACKET = 17;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_DGRAM = 2;

    public static final int IPPROTO_IP = 0;
    public static final int SOL_SOCKET = 1;
    public static final int IPPROTO_TCP = 6;
    public static final int IPPROTO_IPV6 = 41;
    public static final int SO_ERROR = 4;

    public static final int POLLIN = 1;
    public static final int POLLOUT = 4;
    public static final int POLLERR = 8;
    public static final int POLLHUP = 16;
    public static final int POLLNVAL = 32;

    public static final int EPROTO = 71;
    public static final int ENOPROTOOPT = 92;
    public static final int EOPNOTSUPP = 95;
    public static final int EADDRINUSE = 98;
    public static final int EADDRNOTAVAIL = 99;
    public static final int ECONNABORTED = 103;
    public static final int ECONNRESET = 104;
    public static final int ENOTCONN = 107;
    public static final int ETIMEDOUT = 110;
    public static final int ECONNREFUSED = 111;
    public static final int EHOSTUNREACH = 113;
    public static final int EINPROGRESS = 115;

    private Sockets() {}

    public static native int open(int family, int kind);

    public static native int bind(int fd, byte[] address);

    public static native int listen(int fd, int backlog);

    /** Fills in this end's address, or the other's. */
    public static native int address(int fd, boolean ofPeer, byte[] out);

    /** 0 ends reading, 1 writing and 2 both. */
    public static native int shutdown(int fd, int how);

    public static native int getOption(int fd, int level, int name, byte[] out);

    public static native int setOption(int fd, int level, int name, byte[] value);

    /** An {@code eventfd}. */
    public static native int openCounter();

    /** An {@code epoll} instance. */
    public static native int openPoller();

    public static native int controlPoller(int poller, int operation, int fd, int events);

    /** The alignment of a {@code sockaddr_storage}. */
    public static native int wordSize();

    // The rest can be interrupted. A timeout is in milliseconds, and a negative one has no end.
    public static native int connect(int fd, byte[] address);

    public static native int accept(int fd, byte[] peer);

    public static native int receive(int fd, long address, int length, long sender, int senderLength);

    public static native int send(int fd, long address, int length, long target, int targetLength);

    public static native int sendUrgent(int fd, int value);

    /** Returns the events that have happened. */
    public static native int poll(int fd, int events, int timeout);

    public static native int pollAll(long files, int count, int timeout);

    public static native int awaitEvents(int poller, long events, int count, int timeout);

    public static int setInt(int fd, int level, int name, int value) {
        return setOption(fd, level, name, ints(value));
    }

    public static int getInt(int fd, int level, int name) throws SocketException {
        byte[] out = new byte[Integer.BYTES];
        checkOption(getOption(fd, level, name, out));
        return intAt(out, 0);
    }

    /** The bytes of a structure of ints. Every target is little-endian. */
    public static byte[] ints(int... values) {
        byte[] bytes = new byte[values.length * Integer.BYTES];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (values[i / Integer.BYTES] >> 8 * (i % Integer.BYTES));
        }
        return bytes;
    }

    public static int intAt(byte[] bytes, int offset) {
        int value = 0;
        for (int i = Integer.BYTES - 1; i >= 0; i--) {
            value = value << 8 | bytes[offset + i] & 0xff;
        }
        return value;
    }

    public static int checkOption(int result) throws SocketException {
        if (result < 0) {
            throw new SocketException(Posix.message(result));
        }
        return result;
    }

    /** Throws what the JDK throws for that error of a socket. */
    public static int check(int result) throws java.io.IOException {
        if (result >= 0) {
            return result;
        }
        String message = Posix.message(result);
        throw switch (-result) {
            case EPROTO -> new ProtocolException(message);
            case ECONNREFUSED, ETIMEDOUT, ENOTCONN -> new ConnectException(message);
            case EHOSTUNREACH -> new NoRouteToHostException(message);
            case EADDRINUSE, EADDRNOTAVAIL, Posix.EACCES -> new BindException(message);
            default -> new SocketException(message);
        };
    }
}
