package java.net;

class InetAddress$Patch {
    private static void init() {}
}
