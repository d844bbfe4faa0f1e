package sun.nio.ch;

import static jdk.internal.cortado.Sockets.IPPROTO_IP;
import static jdk.internal.cortado.Sockets.IPPROTO_IPV6;
import static jdk.internal.cortado.Sockets.SOL_SOCKET;
import static jdk.internal.cortado.Sockets.check;
import static jdk.internal.cortado.Sockets.checkOption;
import static sun.nio.ch.IOUtil.fdVal;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import jdk.internal.cortado.Hosts;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.SocketAddresses;
import jdk.internal.cortado.Sockets;

class Net$Patch {
    private static final int SO_REUSEADDR = 2;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int SO_LINGER = 13;
    private static final int IP_TOS = 1;
    private static final int IP_MULTICAST_IF = 32;
    private static final int IP_ADD_MEMBERSHIP = 35;
    private static final int IP_DROP_MEMBERSHIP = 36;
    private static final int IP_UNBLOCK_SOURCE = 37;
    private static final int IP_BLOCK_SOURCE = 38;
    private static final int IP_ADD_SOURCE_MEMBERSHIP = 39;
    private static final int IP_DROP_SOURCE_MEMBERSHIP = 40;
    private static final int MCAST_BLOCK_SOURCE = 43;
    private static final int MCAST_UNBLOCK_SOURCE = 44;
    private static final int MCAST_JOIN_SOURCE_GROUP = 46;
    private static final int MCAST_LEAVE_SOURCE_GROUP = 47;
    private static final int IP_MULTICAST_ALL = 49;
    private static final int IPV6_MULTICAST_IF = 17;
    private static final int IPV6_MULTICAST_HOPS = 18;
    private static final int IPV6_ADD_MEMBERSHIP = 20;
    private static final int IPV6_DROP_MEMBERSHIP = 21;
    private static final int IPV6_V6ONLY = 26;
    private static final int IPV6_TCLASS = 67;

    private static boolean isIPv6Available0() {
        return Hosts.hasInet6();
    }

    private static boolean isReusePortAvailable0() {
        return true;
    }

    private static int isExclusiveBindAvailable() {
        return -1;
    }

    private static boolean shouldShutdownWriteBeforeClose0() {
        return false;
    }

    private static boolean shouldSetBothIPv4AndIPv6Options0() {
        return true;
    }

    private static boolean canIPv6SocketJoinIPv4Group0() {
        return true;
    }

    private static boolean canJoin6WithIPv4Group0() {
        return false;
    }

    private static boolean canUseIPv6OptionsWithIPv4LocalAddress0() {
        return true;
    }

    static short pollinValue() {
        return Sockets.POLLIN;
    }

    static short polloutValue() {
        return Sockets.POLLOUT;
    }

    static short pollerrValue() {
        return Sockets.POLLERR;
    }

    static short pollhupValue() {
        return Sockets.POLLHUP;
    }

    static short pollnvalValue() {
        return Sockets.POLLNVAL;
    }

    static short pollconnValue() {
        return Sockets.POLLOUT;
    }

    /** An IPv6 socket serves IPv4 too. A datagram socket gets only the groups that it joins, and sends one hop. */
    private static int socket0(boolean prefersInet6, boolean isStream, boolean reuses, boolean isFast)
            throws IOException {
        boolean isInet6 = prefersInet6 && Hosts.hasInet6();
        int family = isInet6 ? Sockets.AF_INET6 : Sockets.AF_INET;
        int fd = check(Sockets.open(family, isStream ? Sockets.SOCK_STREAM : Sockets.SOCK_DGRAM));
        if (isInet6) {
            Sockets.setInt(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        }
        if (reuses) {
            Sockets.setInt(fd, SOL_SOCKET, SO_REUSEADDR, 1);
        }
        if (!isStream) {
            Sockets.setInt(fd, IPPROTO_IP, IP_MULTICAST_ALL, 0);
            if (isInet6) {
                Sockets.setInt(fd, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, 1);
            }
        }
        return fd;
    }

    private static void bind0(FileDescriptor fd, boolean prefersInet6, boolean isExclusive, InetAddress host, int port)
            throws IOException {
        check(Sockets.bind(fdVal(fd), SocketAddresses.of(host, port, prefersInet6)));
    }

    static void listen(FileDescriptor fd, int backlog) throws IOException {
        check(Sockets.listen(fdVal(fd), backlog));
    }

    private static int connect0(boolean prefersInet6, FileDescriptor fd, InetAddress host, int port)
            throws IOException {
        return connectTo(fd, SocketAddresses.of(host, port, prefersInet6));
    }

    /** Returns 1 or an {@link IOStatus}. */
    static int connectTo(FileDescriptor fd, byte[] address) throws IOException {
        int result = Sockets.connect(fdVal(fd), address);
        if (result == -Sockets.EINPROGRESS) {
            return IOStatus.UNAVAILABLE;
        }
        return result == -Posix.EINTR ? IOStatus.INTERRUPTED : check(result) + 1;
    }

    public static int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] out) throws IOException {
        byte[] peer = new byte[SocketAddresses.INET6_SIZE];
        int result = acceptFrom(fd, accepted, peer);
        if (result == 1) {
            out[0] = new InetSocketAddress(SocketAddresses.host(null, peer), SocketAddresses.port(peer));
        }
        return result;
    }

    /** Returns 1 or an {@link IOStatus}. */
    static int acceptFrom(FileDescriptor fd, FileDescriptor accepted, byte[] peer) throws IOException {
        int result;
        do {
            result = Sockets.accept(fdVal(fd), peer);
        } while (result == -Sockets.ECONNABORTED);
        if (result < 0) {
            return (int) IOUtil$Patch.status(result);
        }
        IOUtil.setfdVal(accepted, result);
        return 1;
    }

    /** The JDK numbers the directions as Linux does. */
    static void shutdown(FileDescriptor fd, int how) throws IOException {
        int result = Sockets.shutdown(fdVal(fd), how);
        check(result == -Sockets.ENOTCONN ? 0 : result);
    }

    private static int localPort(FileDescriptor fd) throws IOException {
        return SocketAddresses.port(SocketAddresses.ofSocket(fdVal(fd), false));
    }

    private static InetAddress localInetAddress(FileDescriptor fd) throws IOException {
        return SocketAddresses.host(null, SocketAddresses.ofSocket(fdVal(fd), false));
    }

    private static int remotePort(FileDescriptor fd) throws IOException {
        return SocketAddresses.port(SocketAddresses.ofSocket(fdVal(fd), true));
    }

    private static InetAddress remoteInetAddress(FileDescriptor fd) throws IOException {
        return SocketAddresses.host(null, SocketAddresses.ofSocket(fdVal(fd), true));
    }

    private static int getIntOption0(FileDescriptor fd, boolean converts, int level, int name) throws IOException {
        if (level == SOL_SOCKET && name == SO_LINGER) {
            byte[] linger = Sockets.ints(0, 0);
            checkOption(Sockets.getOption(fdVal(fd), level, name, linger));
            return Sockets.intAt(linger, 0) == 0 ? -1 : Sockets.intAt(linger, Integer.BYTES);
        }
        int value = Sockets.getInt(fdVal(fd), level, name);
        // Linux doubles the size of a buffer, for its own bookkeeping.
        return converts && level == SOL_SOCKET && (name == SO_SNDBUF || name == SO_RCVBUF) ? value / 2 : value;
    }

    private static void setIntOption0(
            FileDescriptor fd, boolean converts, int level, int name, int value, boolean isInet6) throws IOException {
        if (level == SOL_SOCKET && name == SO_LINGER) {
            checkOption(Sockets.setOption(fdVal(fd), level, name, Sockets.ints(value < 0 ? 0 : 1, Math.max(value, 0))));
            return;
        }
        if (converts && level == IPPROTO_IP && name == IP_TOS) {
            if (Hosts.hasInet6()) {
                checkOption(Sockets.setInt(fdVal(fd), IPPROTO_IPV6, IPV6_TCLASS, value));
            }
            // RFC 1349 reserves the lowest bit.
            value &= 0xfe;
        }
        checkOption(Sockets.setInt(fdVal(fd), level, name, value));
    }

    /** An interruption counts as no event. */
    static int poll(FileDescriptor fd, int events, long timeout) throws IOException {
        int result = Sockets.poll(fdVal(fd), events, (int) Math.max(-1, Math.min(timeout, Integer.MAX_VALUE)));
        return result == -Posix.EINTR ? 0 : check(result);
    }

    public static boolean pollConnect(FileDescriptor fd, long timeout) throws IOException {
        int events = poll(fd, Sockets.POLLOUT, timeout);
        if (events != 0) {
            checkConnected(fdVal(fd));
            check((events & Sockets.POLLHUP) == 0 ? 0 : -Sockets.ENOTCONN);
        }
        return events != 0;
    }

    static void checkConnected(int fd) throws IOException {
        check(-Sockets.getInt(fd, SOL_SOCKET, Sockets.SO_ERROR));
    }

    static int available(FileDescriptor fd) throws IOException {
        return check(Posix.pending(fdVal(fd)));
    }

    static int sendOOB(FileDescriptor fd, byte value) throws IOException {
        return (int) IOUtil$Patch.status(Sockets.sendUrgent(fdVal(fd), value));
    }

    private static int joinOrDrop4(boolean joins, FileDescriptor fd, int group, int device, int source)
            throws IOException {
        if (source == 0) {
            byte[] request = Sockets.ints(Integer.reverseBytes(group), Integer.reverseBytes(device));
            return filter(joins, fd, IPPROTO_IP, joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP, request);
        }
        int name = joins ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP;
        return filter(joins, fd, IPPROTO_IP, name, sourceRequest(group, device, source));
    }

    private static int blockOrUnblock4(boolean blocks, FileDescriptor fd, int group, int device, int source)
            throws IOException {
        int name = blocks ? IP_BLOCK_SOURCE : IP_UNBLOCK_SOURCE;
        return filter(blocks, fd, IPPROTO_IP, name, sourceRequest(group, device, source));
    }

    private static int joinOrDrop6(boolean joins, FileDescriptor fd, byte[] group, int index, byte[] source)
            throws IOException {
        if (source == null) {
            byte[] request = Arrays.copyOf(group, group.length + Integer.BYTES);
            System.arraycopy(Sockets.ints(index), 0, request, group.length, Integer.BYTES);
            return filter(joins, fd, IPPROTO_IPV6, joins ? IPV6_ADD_MEMBERSHIP : IPV6_DROP_MEMBERSHIP, request);
        }
        int name = joins ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP;
        return filter(joins, fd, IPPROTO_IPV6, name, sourceRequest(group, index, source));
    }

    static int blockOrUnblock6(boolean blocks, FileDescriptor fd, byte[] group, int index, byte[] source)
            throws IOException {
        int name = blocks ? MCAST_BLOCK_SOURCE : MCAST_UNBLOCK_SOURCE;
        return filter(blocks, fd, IPPROTO_IPV6, name, sourceRequest(group, index, source));
    }

    /** An {@code ip_mreq_source}. */
    private static byte[] sourceRequest(int group, int device, int source) {
        return Sockets.ints(Integer.reverseBytes(group), Integer.reverseBytes(device), Integer.reverseBytes(source));
    }

    /** A {@code group_source_req}. */
    private static byte[] sourceRequest(byte[] group, int index, byte[] source) {
        int first = Sockets.wordSize();
        int second = first + SocketAddresses.LARGEST;
        byte[] request = Arrays.copyOf(Sockets.ints(index), second + SocketAddresses.LARGEST);
        System.arraycopy(SocketAddresses.of(group, 0, 0), 0, request, first, SocketAddresses.INET6_SIZE);
        System.arraycopy(SocketAddresses.of(source, 0, 0), 0, request, second, SocketAddresses.INET6_SIZE);
        return request;
    }

    private static int filter(boolean adds, FileDescriptor fd, int level, int name, byte[] request) throws IOException {
        int result = Sockets.setOption(fdVal(fd), level, name, request);
        boolean isUnknown = result == -Sockets.ENOPROTOOPT || result == -Sockets.EOPNOTSUPP;
        return adds && isUnknown ? IOStatus.UNAVAILABLE : check(result);
    }

    static void setInterface4(FileDescriptor fd, int host) throws IOException {
        check(Sockets.setInt(fdVal(fd), IPPROTO_IP, IP_MULTICAST_IF, Integer.reverseBytes(host)));
    }

    static int getInterface4(FileDescriptor fd) throws IOException {
        return Integer.reverseBytes(Sockets.getInt(fdVal(fd), IPPROTO_IP, IP_MULTICAST_IF));
    }

    static void setInterface6(FileDescriptor fd, int index) throws IOException {
        check(Sockets.setInt(fdVal(fd), IPPROTO_IPV6, IPV6_MULTICAST_IF, index));
    }

    static int getInterface6(FileDescriptor fd) throws IOException {
        return Sockets.getInt(fdVal(fd), IPPROTO_IPV6, IPV6_MULTICAST_IF);
    }

    /** Only Windows' selector asks. */
    static boolean discardOOB(FileDescriptor fd) {
        return false;
    }
}
