package java.net;

import jdk.internal.cortado.Handlers;

class URL$DefaultFactory$Patch {
    public URLStreamHandler createURLStreamHandler(String protocol) {
        return Handlers.of(protocol);
    }
}
