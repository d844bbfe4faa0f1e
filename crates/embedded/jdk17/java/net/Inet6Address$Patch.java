package java.net;

final class Inet6Address$Patch {
    private static void init() {}
}
