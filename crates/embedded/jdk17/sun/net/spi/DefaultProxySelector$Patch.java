package sun.net.spi;

/** A desktop's settings are in libraries that an executable cannot load. The system properties still count. */
class DefaultProxySelector$Patch {
    private static final boolean hasSystemProxies = false;

    private static boolean init() {
        return false;
    }
}
