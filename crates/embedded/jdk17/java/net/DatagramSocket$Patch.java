package java.net;

/** The implementation that came before JDK 15's is left out. */
public class DatagramSocket$Patch {
    private static final boolean USE_PLAINDATAGRAMSOCKET = false;
    private static SocketAddress NO_DELEGATE;

    public static SocketAddress noDelegate() {
        return NO_DELEGATE;
    }

    private static boolean usePlainDatagramSocketImpl() {
        return false;
    }
}
