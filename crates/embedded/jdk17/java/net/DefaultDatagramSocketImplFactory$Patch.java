package java.net;

class DefaultDatagramSocketImplFactory$Patch {
    static {
        int none = 0;
    }

    static DatagramSocketImpl createDatagramSocketImpl(boolean isMulticast) {
        throw new InternalError("only jdk.net.usePlainDatagramSocketImpl leads here, and it is ignored");
    }
}
