package sun.nio.ch;

import java.io.IOException;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.Sockets;

final class EventFD$Patch {
    private static int eventfd0() throws IOException {
        return Posix.check(Sockets.openCounter());
    }

    private static int set0(int fd) throws IOException {
        return (int) IOUtil$Patch.status(Posix.write(fd, Sockets.ints(1, 0), 0, Long.BYTES));
    }
}
