package sun.net.www.protocol.http;

import java.io.IOException;

class HttpURLConnection$Patch {
    /** The JDK copies it by reflection, and throws it as it is where that fails. */
    private IOException getChainedException(IOException remembered) {
        return remembered;
    }
}
