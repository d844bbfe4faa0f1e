package java.io;

import jdk.internal.cortado.Posix;

final class FileCleanable$Patch {
    private static void cleanupClose0(int fd, long handle) throws IOException {
        if (fd != -1) {
            Posix.check(Posix.close(fd));
        }
    }
}
