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

    /** The end to read is in the high half. */
    static long makePipe(boolean blocking) throws IOException {
        int[] ends = new int[2];
        Posix.check(Posix.pipe(ends));
        for (int end : ends) {
            Posix.setFlag(end, Posix.O_NONBLOCK, !blocking);
        }
        return (long) ends[0] << 32 | ends[1];
    }

    static int write1(int fd, byte value) throws IOException {
        return (int) status(Posix.write(fd, new byte[] {value}, 0, 1));
    }

    /** Reads all that is ready, and returns whether there was any. */
    static boolean drain(int fd) throws IOException {
        byte[] buffer = new byte[16];
        long count = status(Posix.read(fd, buffer, 0, buffer.length));
        boolean hadAny = count > 0;
        while (count == buffer.length) {
            count = status(Posix.read(fd, buffer, 0, buffer.length));
        }
        return hadAny;
    }

    static int drain1(int fd) throws IOException {
        return (int) Math.max(0, status(Posix.read(fd, new byte[1], 0, 1)));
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
