package sun.net.util;

import java.io.IOException;

final class SocketExceptions$Patch {
    /** The caller has just caught it, so no copy is needed to add the address. */
    private static IOException create(IOException original, String message) {
        Throwable$Patch.setMessage(original, message);
        return original;
    }
}
