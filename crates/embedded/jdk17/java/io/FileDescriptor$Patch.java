package java.io;

import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;

/** Also holds what the streams and RandomAccessFile share. */
final class FileDescriptor$Patch {
    private int fd;
    private boolean append;

    private static long getHandle(int fd) {
        return -1;
    }

    private static boolean getAppend(int fd) {
        return Posix.hasFlag(fd, Posix.O_APPEND);
    }

    public void sync() throws SyncFailedException {
        if (Posix.sync(fd, true) < 0) {
            throw new SyncFailedException("sync failed");
        }
    }

    private void close0() throws IOException {
        int closing = fd;
        fd = -1;
        if (closing > 2) {
            Posix.check(Posix.close(closing));
        } else if (closing >= 0) {
            // The number of a standard stream stays taken, so that no file opened later becomes that stream.
            int nothing = Posix.check(Posix.open(Posix.AT_FDCWD, Platform.encode("/dev/null"), Posix.O_WRONLY, 0));
            Posix.duplicate(nothing, closing);
            Posix.close(nothing);
        }
    }

    void open(String path, int flags) throws FileNotFoundException {
        int result = Posix.open(Posix.AT_FDCWD, Platform.encode(path), flags, 0666);
        if (result >= 0 && new FileStatus(result).type() == FileStatus.DIRECTORY) {
            Posix.close(result);
            result = -Posix.EISDIR;
        }
        if (result < 0) {
            throw new FileNotFoundException(path + " (" + Posix.message(result) + ")");
        }
        fd = result;
        append = (flags & Posix.O_APPEND) != 0;
    }

    int openNumber() throws IOException {
        int number = fd;
        if (number == -1) {
            throw new IOException("Stream Closed");
        }
        return number;
    }

    private static void checkRange(byte[] bytes, int offset, int length) {
        if (bytes.length - offset < length | (offset | length) < 0) {
            throw new IndexOutOfBoundsException();
        }
    }

    int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    int read(byte[] bytes, int offset, int length) throws IOException {
        checkRange(bytes, offset, length);
        if (length == 0) {
            return 0;
        }
        int count = Posix.check(Posix.read(openNumber(), bytes, offset, length));
        return count == 0 ? -1 : count;
    }

    void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        checkRange(bytes, offset, length);
        for (int written = 0; written < length; ) {
            written += Posix.check(Posix.write(openNumber(), bytes, offset + written, length - written));
        }
    }

    long seek(long offset, int whence) throws IOException {
        return Posix.check(Posix.seek(openNumber(), offset, whence));
    }

    long length() throws IOException {
        return FileStatus.size(openNumber());
    }
}
