package sun.nio.ch;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.NetworkInterface$Patch;

class DatagramSocketAdaptor$NetworkInterfaces$Patch {
    static {
        int none = 0;
    }

    /** On Linux the kernel chooses. */
    static NetworkInterface getDefault() {
        return null;
    }

    static NetworkInterface newNetworkInterface(String name, int index, InetAddress[] addresses) {
        return NetworkInterface$Patch.create(name, index, addresses);
    }
}
