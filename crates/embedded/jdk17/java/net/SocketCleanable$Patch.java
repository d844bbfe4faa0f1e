package java.net;

import java.io.IOException;
import jdk.internal.cortado.Posix;

final class SocketCleanable$Patch {
    private static void cleanupClose0(int fd) throws IOException {
        Posix.check(Posix.close(fd));
    }
}
