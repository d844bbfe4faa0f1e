package jdk.internal.cortado;

import java.io.IOException;

/** What {@code stat} says of a file. */
public final class FileStatus {
    public static final int MODE = 0;
    public static final int INODE = 1;
    public static final int DEVICE = 2;
    public static final int SPECIAL_DEVICE = 3;
    public static final int LINKS = 4;
    public static final int USER = 5;
    public static final int GROUP = 6;
    public static final int SIZE = 7;
    // Each time is seconds, then nanoseconds.
    public static final int ACCESSED = 8;
    public static final int MODIFIED = 10;
    public static final int CHANGED = 12;
    public static final int CREATED = 14;

    public static final int PIPE = 0010000;
    public static final int CHARACTER_DEVICE = 0020000;
    public static final int DIRECTORY = 0040000;
    public static final int BLOCK_DEVICE = 0060000;
    public static final int REGULAR = 0100000;
    public static final int SOCKET = 0140000;

    public final long[] values = new long[16];
    /** 0, or minus {@code errno} with every value 0. */
    public final int result;

    public FileStatus(int at, byte[] path, int flags) {
        result = Posix.status(at, path, flags, values);
    }

    public FileStatus(byte[] path) {
        this(Posix.AT_FDCWD, path, 0);
    }

    public FileStatus(int fd) {
        this(fd, null, 0);
    }

    public int type() {
        return (int) values[MODE] & 0170000;
    }

    /** The size of an open file, or of a disk, which only its end tells. */
    public static long size(int fd) throws IOException {
        FileStatus status = new FileStatus(fd);
        Posix.check(status.result);
        if (status.type() != BLOCK_DEVICE) {
            return status.values[SIZE];
        }
        long position = Posix.check(Posix.seek(fd, 0, Posix.SEEK_CUR));
        long end = Posix.check(Posix.seek(fd, 0, Posix.SEEK_END));
        Posix.check(Posix.seek(fd, position, Posix.SEEK_SET));
        return end;
    }
}
