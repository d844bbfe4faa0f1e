package java.net;

public final class DatagramPacket$Patch {
    public int length;
    public int bufLength;

    private static void init() {}
}
