package java.net;

final class Inet4Address$Patch {
    private static void init() {}
}
