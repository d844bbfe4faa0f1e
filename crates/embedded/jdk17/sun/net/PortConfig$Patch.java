package sun.net;

import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Processes;

final class PortConfig$Patch {
    private static int bound(int index) {
        byte[] range = Processes.readWhole("/proc/sys/net/ipv4/ip_local_port_range");
        return range == null ? -1 : Integer.parseInt(Platform.decode(range).split("\t")[index].trim());
    }

    static int getLower0() {
        return bound(0);
    }

    static int getUpper0() {
        return bound(1);
    }
}
