package sun.nio.ch;

import java.io.IOException;
import jdk.internal.cortado.Sockets;

class PollSelectorImpl$Patch {
    private static int poll(long files, int count, int timeout) throws IOException {
        return (int) IOUtil$Patch.status(Sockets.pollAll(files, count, timeout));
    }
}
