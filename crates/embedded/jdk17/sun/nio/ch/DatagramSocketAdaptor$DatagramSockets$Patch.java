package sun.nio.ch;

import java.net.DatagramSocket$Patch;
import java.net.SocketAddress;

class DatagramSocketAdaptor$DatagramSockets$Patch {
    private static final SocketAddress NO_DELEGATE = DatagramSocket$Patch.noDelegate();
}
