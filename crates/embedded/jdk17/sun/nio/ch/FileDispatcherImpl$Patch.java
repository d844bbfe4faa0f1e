package sun.nio.ch;

import static sun.nio.ch.IOUtil.fdVal;
import static sun.nio.ch.IOUtil$Patch.readStatus;
import static sun.nio.ch.IOUtil$Patch.status;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Posix;

final class FileDispatcherImpl$Patch {
    /** A socket whose other end is closed, or 0 until one is needed. */
    private static int deadEnd;

    static void init() {}

    static int read0(FileDescriptor fd, long address, int length) throws IOException {
        return pread0(fd, address, length, -1);
    }

    static int pread0(FileDescriptor fd, long address, int length, long position) throws IOException {
        return (int) readStatus(Posix.readMemory(fdVal(fd), address, length, position));
    }

    static long readv0(FileDescriptor fd, long vectors, int count) throws IOException {
        return readStatus(Posix.readVectors(fdVal(fd), vectors, count));
    }

    static int write0(FileDescriptor fd, long address, int length) throws IOException {
        return pwrite0(fd, address, length, -1);
    }

    static int pwrite0(FileDescriptor fd, long address, int length, long position) throws IOException {
        return (int) status(Posix.writeMemory(fdVal(fd), address, length, position));
    }

    static long writev0(FileDescriptor fd, long vectors, int count) throws IOException {
        return status(Posix.writeVectors(fdVal(fd), vectors, count));
    }

    static int force0(FileDescriptor fd, boolean metadata) throws IOException {
        return Posix.check(Posix.sync(fdVal(fd), metadata));
    }

    /** A negative offset only asks for the position. */
    static long seek0(FileDescriptor fd, long offset) throws IOException {
        return status(Posix.seek(fdVal(fd), Math.max(offset, 0), offset < 0 ? Posix.SEEK_CUR : Posix.SEEK_SET));
    }

    static int truncate0(FileDescriptor fd, long size) throws IOException {
        return Posix.check(Posix.truncate(fdVal(fd), size));
    }

    static long size0(FileDescriptor fd) throws IOException {
        return FileStatus.size(fdVal(fd));
    }

    static int lock0(FileDescriptor fd, boolean blocking, long start, long size, boolean shared) throws IOException {
        int result = Posix.lock(fdVal(fd), shared ? 0 : 1, blocking, start, size == Long.MAX_VALUE ? 0 : size);
        if (result == -Posix.EINTR) {
            return FileDispatcher.INTERRUPTED;
        }
        if (!blocking && (result == -Posix.EAGAIN || result == -Posix.EACCES)) {
            return FileDispatcher.NO_LOCK;
        }
        Posix.check(result);
        return FileDispatcher.LOCKED;
    }

    static void release0(FileDescriptor fd, long start, long size) throws IOException {
        Posix.check(Posix.lock(fdVal(fd), 2, false, start, size == Long.MAX_VALUE ? 0 : size));
    }

    static void close0(FileDescriptor fd) throws IOException {
        closeIntFD(fdVal(fd));
    }

    /** Closes the file and keeps its number taken, since other threads may be about to use that. */
    static void preClose0(FileDescriptor fd) throws IOException {
        Posix.check(Posix.duplicate(deadEnd(), fdVal(fd)));
    }

    private static synchronized int deadEnd() throws IOException {
        if (deadEnd == 0) {
            int[] ends = new int[2];
            Posix.check(Posix.socketPair(ends));
            Posix.close(ends[0]);
            deadEnd = ends[1];
        }
        return deadEnd;
    }

    static void closeIntFD(int fd) throws IOException {
        if (fd != -1) {
            Posix.check(Posix.close(fd));
        }
    }

    static void dup0(FileDescriptor from, FileDescriptor onto) throws IOException {
        Posix.check(Posix.duplicate(fdVal(from), fdVal(onto)));
    }

    static boolean canTransferToFromOverlappedMap0() {
        return true;
    }

    /** Returns the size to which transfers must be aligned. */
    static int setDirect0(FileDescriptor fd) throws IOException {
        long[] volume = new long[5];
        Posix.check(Posix.setFlag(fdVal(fd), Posix.O_DIRECT, true));
        Posix.check(Posix.volume(fdVal(fd), null, volume));
        return (int) volume[0];
    }
}
