package sun.nio.ch;

import java.io.IOException;

class UnixAsynchronousSocketChannelImpl$Patch {
    private static void checkConnect(int fd) throws IOException {
        Net$Patch.checkConnected(fd);
    }
}
