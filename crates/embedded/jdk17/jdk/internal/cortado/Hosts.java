package jdk.internal.cortado;

import static jdk.internal.cortado.Sockets.AF_INET;
import static jdk.internal.cortado.Sockets.AF_INET6;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;

/** Names and addresses of hosts, from {@code /etc/hosts} and then the name servers of {@code /etc/resolv.conf}. */
public final class Hosts {
    private static final int LONGEST_NAME = 1025;
    private static final int ECHO_PORT = 7;
    private static final int IP_TTL = 2;
    private static final int IPV6_UNICAST_HOPS = 16;

    private Hosts() {}

    /** The reason for failure, or an empty text and then the addresses. Each is a {@code byte[]}. */
    private static native Object[] lookUp(byte[] name, int family);

    private static native int lookUpName(byte[] address, byte[] out);

    private static native int ownName(byte[] out);

    /** For each address of each interface: the name, the flags, and the address, mask and broadcast. Or null. */
    public static native Object[] interfaces();

    /** Makes an {@code ioctl} request that answers with an int. */
    public static native int interfaceNumber(int socket, byte[] name, int request);

    private static final class Stack {
        static final boolean HAS_INET6 = !Boolean.getBoolean("java.net.preferIPv4Stack") && isConfigured();

        /** A kernel can have IPv6 sockets, and no address to use them with. */
        private static boolean isConfigured() {
            int socket = Sockets.open(AF_INET6, Sockets.SOCK_STREAM);
            if (socket < 0) {
                return false;
            }
            Posix.close(socket);
            byte[] addresses = Processes.readWhole("/proc/net/if_inet6");
            return addresses != null && addresses.length > 0;
        }
    }

    public static boolean hasInet6() {
        return Stack.HAS_INET6;
    }

    public static String ownName() {
        byte[] out = new byte[LONGEST_NAME];
        int length = ownName(out);
        return length < 0 ? "localhost" : Posix.name(out, length);
    }

    /** Those of the family {@code first} come first. With {@code AF_UNSPEC}, the C library's order stays. */
    public static InetAddress[] addresses(String name, int family, int first) throws UnknownHostException {
        Object[] items = lookUp(Platform.encode(name), family);
        if (items.length == 1) {
            throw new UnknownHostException(name + ": " + Platform.decode((byte[]) items[0]));
        }
        ArrayList<InetAddress> found = new ArrayList<>();
        for (int i = 1, preferred = 0; i < items.length; i++) {
            InetAddress host = SocketAddresses.host(name, (byte[]) items[i]);
            if (!found.contains(host)) {
                boolean isPreferred = first == (host instanceof Inet4Address ? AF_INET : AF_INET6);
                found.add(isPreferred ? preferred++ : found.size(), host);
            }
        }
        return found.toArray(new InetAddress[0]);
    }

    public static String name(byte[] host) throws UnknownHostException {
        byte[] out = new byte[LONGEST_NAME];
        int length = lookUpName(SocketAddresses.of(host, 0, 0), out);
        if (length < 0) {
            throw new UnknownHostException();
        }
        return Posix.name(out, length);
    }

    /** Whether the host accepts or refuses a connection to its echo port. {@code source} may be null. */
    public static boolean answers(byte[] host, int scope, int timeout, byte[] source, int sourceScope, int hops)
            throws IOException {
        boolean isInet6 = host.length == 16;
        int socket = Sockets.check(Sockets.open(isInet6 ? AF_INET6 : AF_INET, Sockets.SOCK_STREAM));
        try {
            if (hops > 0) {
                int level = isInet6 ? Sockets.IPPROTO_IPV6 : Sockets.IPPROTO_IP;
                Sockets.setInt(socket, level, isInet6 ? IPV6_UNICAST_HOPS : IP_TTL, hops);
            }
            if (source != null) {
                Sockets.check(Sockets.bind(socket, SocketAddresses.of(source, 0, Math.max(sourceScope, 0))));
            }
            Posix.setFlag(socket, Posix.O_NONBLOCK, true);
            int error = -Sockets.connect(socket, SocketAddresses.of(host, ECHO_PORT, Math.max(scope, 0)));
            if (error == Sockets.EINPROGRESS && Sockets.poll(socket, Sockets.POLLOUT, timeout) > 0) {
                error = Sockets.getInt(socket, Sockets.SOL_SOCKET, Sockets.SO_ERROR);
            }
            return error == 0 || error == Sockets.ECONNREFUSED;
        } finally {
            Posix.close(socket);
        }
    }
}
