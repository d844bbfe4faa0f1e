package java.net;

import java.io.IOException;
import jdk.internal.cortado.Hosts;
import jdk.internal.cortado.Sockets;

class Inet6AddressImpl$Patch {
    public String getLocalHostName() {
        return Hosts.ownName();
    }

    public InetAddress[] lookupAllHostAddr(String name) throws UnknownHostException {
        int first = switch (InetAddress.preferIPv6Address) {
            case InetAddress.PREFER_IPV4_VALUE -> Sockets.AF_INET;
            case InetAddress.PREFER_IPV6_VALUE -> Sockets.AF_INET6;
            default -> Sockets.AF_UNSPEC;
        };
        return Hosts.addresses(name, Sockets.AF_UNSPEC, first);
    }

    public String getHostByAddr(byte[] host) throws UnknownHostException {
        return Hosts.name(host);
    }

    private boolean isReachable0(byte[] host, int scope, int timeout, byte[] source, int hops, int sourceScope)
            throws IOException {
        return Hosts.answers(host, scope, timeout, source, sourceScope, hops);
    }
}
