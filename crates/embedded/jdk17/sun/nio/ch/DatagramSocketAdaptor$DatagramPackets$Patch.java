package sun.nio.ch;

import java.net.DatagramPacket;
import java.net.DatagramPacket$Patch;

class DatagramSocketAdaptor$DatagramPackets$Patch {
    static {
        int none = 0;
    }

    static void setLength(DatagramPacket packet, int length) {
        synchronized (packet) {
            ((DatagramPacket$Patch) (Object) packet).length = length;
        }
    }

    static int getBufLength(DatagramPacket packet) {
        synchronized (packet) {
            return ((DatagramPacket$Patch) (Object) packet).bufLength;
        }
    }
}
