package java.net;

/** The implementation that came before JDK 13's is left out. */
abstract class SocketImpl$Patch {
    private static final boolean USE_PLAINSOCKETIMPL = false;

    static {
        int none = 0;
    }
}
