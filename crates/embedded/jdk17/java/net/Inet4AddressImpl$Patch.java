package java.net;

import java.io.IOException;
import jdk.internal.cortado.Hosts;
import jdk.internal.cortado.Sockets;

class Inet4AddressImpl$Patch {
    public String getLocalHostName() {
        return Hosts.ownName();
    }

    public InetAddress[] lookupAllHostAddr(String name) throws UnknownHostException {
        return Hosts.addresses(name, Sockets.AF_INET, Sockets.AF_INET);
    }

    public String getHostByAddr(byte[] host) throws UnknownHostException {
        return Hosts.name(host);
    }

    private boolean isReachable0(byte[] host, int timeout, byte[] source, int hops) throws IOException {
        return host.length == 4 && Hosts.answers(host, 0, timeout, source, 0, hops);
    }
}
