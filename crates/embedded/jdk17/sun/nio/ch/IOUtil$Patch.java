package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.Posix;

final class IOUtil$Patch {
    public static int fdVal(FileDescriptor fd) {
        return SharedSecrets.getJavaIOFileDescriptorAccess().get(fd);
    }

    static void setfdVal(FileDescriptor fd, int value) {
        SharedSecrets.getJavaIOFileDescriptorAccess().set(fd, value);
    }

    static int iovMax() {
        return 1024;
    }

    public static void configureBlocking(FileDescriptor fd, boolean blocking) throws IOException {
        Posix.check(Posix.setFlag(fdVal(fd), Posix.O_NONBLOCK, !blocking));
    }

    /** A call's result as a count or an {@link IOStatus}. */
    static long status(long result) throws IOException {
        if (result == -Posix.EINTR) {
            return IOStatus.INTERRUPTED;
        }
        return result == -Posix.EAGAIN ? IOStatus.UNAVAILABLE : Posix.check(result);
    }

    static long readStatus(long result) throws IOException {
        return result == 0 ? IOStatus.EOF : status(result);
    }
}
