package sun.net.www.protocol.jar;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URL;
import java.net.URLConnection;
import jdk.internal.cortado.Handlers;

class Handler$Patch {
    protected URLConnection openConnection(URL url) throws IOException {
        return Handlers.openInJar(url);
    }

    /** Such a URL has no host, and the inherited method would bring in the name service. */
    protected InetAddress getHostAddress(URL url) {
        return null;
    }
}
