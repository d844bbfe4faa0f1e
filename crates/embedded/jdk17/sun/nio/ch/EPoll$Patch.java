package sun.nio.ch;

import java.io.IOException;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.Sockets;

/** The runtime defines the two methods whose answers depend on the target. */
class EPoll$Patch {
    private static int eventsOffset() {
        return 0;
    }

    static int create() throws IOException {
        return Posix.check(Sockets.openPoller());
    }

    static int ctl(int poller, int operation, int fd, int events) {
        return -Sockets.controlPoller(poller, operation, fd, events);
    }

    static int wait(int poller, long events, int count, int timeout) throws IOException {
        return (int) IOUtil$Patch.status(Sockets.awaitEvents(poller, events, count, timeout));
    }
}
