package jdk.internal.cortado;

import static jdk.internal.cortado.Sockets.AF_INET;
import static jdk.internal.cortado.Sockets.AF_INET6;
import static jdk.internal.cortado.Sockets.AF_UNIX;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Arrays;

/** Makes and reads the bytes of a {@code sockaddr}. Each starts with its family, in two bytes. */
public final class SocketAddresses {
    public static final int PORT_OFFSET = 2;
    public static final int INET_OFFSET = 4;
    public static final int INET_SIZE = 16;
    public static final int FLOW_OFFSET = 4;
    public static final int INET6_OFFSET = 8;
    public static final int SCOPE_OFFSET = 24;
    public static final int INET6_SIZE = 28;
    /** That of a {@code sockaddr_storage}, which holds any. */
    public static final int LARGEST = 128;

    private static final int PATH_OFFSET = 2;
    private static final int LONGEST_PATH = 106;

    private SocketAddresses() {}

    public static int family(byte[] address) {
        return address.length == 0 ? Sockets.AF_UNSPEC : address[0];
    }

    /** For a host of 4 or 16 bytes. */
    public static byte[] of(byte[] host, int port, int scope) {
        boolean isInet6 = host.length == 16;
        byte[] address = new byte[isInet6 ? INET6_SIZE : INET_SIZE];
        address[0] = (byte) (isInet6 ? AF_INET6 : AF_INET);
        address[PORT_OFFSET] = (byte) (port >> 8);
        address[PORT_OFFSET + 1] = (byte) port;
        System.arraycopy(host, 0, address, isInet6 ? INET6_OFFSET : INET_OFFSET, host.length);
        if (isInet6) {
            System.arraycopy(Sockets.ints(scope), 0, address, SCOPE_OFFSET, Integer.BYTES);
        }
        return address;
    }

    /** An IPv6 socket takes an IPv4 host in its mapped form, and its own wildcard for IPv4's. */
    public static byte[] of(InetAddress host, int port, boolean prefersInet6) throws SocketException {
        if (host instanceof Inet6Address scoped) {
            if (!Hosts.hasInet6()) {
                throw new SocketException("Protocol family unavailable");
            }
            return of(host.getAddress(), port, scoped.getScopeId());
        }
        if (!prefersInet6 || !Hosts.hasInet6()) {
            return of(host.getAddress(), port, 0);
        }
        byte[] mapped = new byte[16];
        if (!host.isAnyLocalAddress()) {
            mapped[10] = mapped[11] = -1;
            System.arraycopy(host.getAddress(), 0, mapped, 12, 4);
        }
        return of(mapped, port, 0);
    }

    public static byte[] ofPath(byte[] path) throws SocketException {
        if (path.length > LONGEST_PATH) {
            throw new SocketException("Unix domain path too long");
        }
        byte[] address = new byte[PATH_OFFSET + path.length + 1];
        address[0] = AF_UNIX;
        System.arraycopy(path, 0, address, PATH_OFFSET, path.length);
        return address;
    }

    public static byte[] ofSocket(int fd, boolean ofPeer) throws IOException {
        byte[] address = new byte[LARGEST];
        Sockets.check(Sockets.address(fd, ofPeer, address));
        return address;
    }

    public static int port(byte[] address) {
        return (address[PORT_OFFSET] & 0xff) << 8 | address[PORT_OFFSET + 1] & 0xff;
    }

    public static byte[] hostBytes(byte[] address) {
        return family(address) == AF_INET6
                ? Arrays.copyOfRange(address, INET6_OFFSET, SCOPE_OFFSET)
                : Arrays.copyOfRange(address, INET_OFFSET, INET_OFFSET + 4);
    }

    /** The name may be null. A mapped host becomes an IPv4 one. */
    public static InetAddress host(String name, byte[] address) throws UnknownHostException {
        int scope = family(address) == AF_INET6 ? Sockets.intAt(address, SCOPE_OFFSET) : 0;
        return scope == 0
                ? InetAddress.getByAddress(name, hostBytes(address))
                : Inet6Address.getByAddress(name, hostBytes(address), scope);
    }

    public static byte[] path(byte[] address) {
        int end = PATH_OFFSET;
        while (end < address.length && address[end] != 0) {
            end++;
        }
        return Arrays.copyOfRange(address, PATH_OFFSET, end);
    }
}
