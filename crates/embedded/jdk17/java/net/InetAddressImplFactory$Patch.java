package java.net;

import jdk.internal.cortado.Hosts;

class InetAddressImplFactory$Patch {
    static InetAddressImpl create() {
        return Hosts.hasInet6() ? new Inet6AddressImpl() : new Inet4AddressImpl();
    }
}
