package jdk.internal.cortado;

import java.io.IOException;
import java.util.Arrays;

/**
 * System calls. Each returns its result, or minus {@code errno}. The caller checks arrays and ranges first.
 *
 * <p>A path has no NUL and is relative to the descriptor before it. Where a path may be null, the call is on that
 * descriptor itself. A call that fills {@code out} with a name returns its length. Only the calls that say so can
 * fail with {@link #EINTR}.
 */
public final class Posix {
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int ENOEXEC = 8;
    public static final int ECHILD = 10;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EEXIST = 17;
    public static final int ENOTDIR = 20;
    public static final int EISDIR = 21;
    public static final int EINVAL = 22;
    public static final int EPIPE = 32;
    public static final int ENOSYS = 38;

    // As on x86, whatever the target.
    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int O_CREAT = 0100;
    public static final int O_EXCL = 0200;
    public static final int O_TRUNC = 01000;
    public static final int O_APPEND = 02000;
    public static final int O_NONBLOCK = 04000;
    public static final int O_DSYNC = 010000;
    public static final int O_DIRECT = 040000;
    public static final int O_SYNC = 04010000;

    public static final int AT_FDCWD = -100;
    public static final int AT_SYMLINK_NOFOLLOW = 0x100;
    public static final int AT_REMOVEDIR = 0x200;
    public static final int SEEK_SET = 0;
    public static final int SEEK_CUR = 1;
    public static final int SEEK_END = 2;
    public static final int PATH_MAX = 4096;

    private Posix() {}

    public static native int open(int at, byte[] path, int flags, int mode);

    public static native int close(int fd);

    /** Onto a new descriptor if {@code onto} is negative. */
    public static native int duplicate(int fd, int onto);

    public static native int read(int fd, byte[] bytes, int offset, int length);

    public static native int write(int fd, byte[] bytes, int offset, int length);

    // These five can be interrupted. A negative position means the file's own, which then advances.
    public static native int readMemory(int fd, long address, int length, long position);

    public static native int writeMemory(int fd, long address, int length, long position);

    public static native long readVectors(int fd, long vectors, int count);

    public static native long writeVectors(int fd, long vectors, int count);

    public static native int transfer(int to, int from, long position, int count);

    public static native long seek(int fd, long offset, int whence);

    public static native int truncate(int fd, long size);

    public static native int sync(int fd, boolean metadata);

    /** How many bytes a pipe, socket or terminal has ready. */
    public static native int pending(int fd);

    public static native boolean hasFlag(int fd, int flag);

    public static native int setFlag(int fd, int flag, boolean on);

    /** Kind 0 shares, 1 excludes and 2 releases. Size 0 has no end. It can be interrupted. */
    public static native int lock(int fd, int kind, boolean wait, long start, long size);

    public static native long currentThread();

    /** Makes a call that the thread is blocked in fail with {@link #EINTR}. */
    public static native int interrupt(long thread);

    public static native int getAttribute(int fd, byte[] name, long value, int size);

    public static native int setAttribute(int fd, byte[] name, long value, int size);

    public static native int removeAttribute(int fd, byte[] name);

    public static native int listAttributes(int fd, long names, int size);

    public static native boolean isTerminal(int fd);

    /** Returns 1 if it was on. */
    public static native int setEcho(int fd, boolean on);

    /** Fills a prefix of the range from the kernel's generator, and returns its length. */
    public static native int random(byte[] bytes, int offset, int length);

    /** See {@link FileStatus}. The path may be null. */
    static native int status(int at, byte[] path, int flags, long[] out);

    /** Fills in the block size, the total, free and usable blocks, and the longest name. The path may be null. */
    public static native int volume(int fd, byte[] path, long[] out);

    public static native int access(byte[] path, int mode);

    public static native int makeDirectory(byte[] path, int mode);

    public static native int makeNode(byte[] path, int mode, long device);

    public static native int unlink(int at, byte[] path, int flags);

    public static native int rename(int fromAt, byte[] from, int toAt, byte[] to);

    public static native int link(byte[] target, byte[] path, boolean symbolic);

    public static native int readLink(byte[] path, byte[] out);

    public static native int realPath(byte[] path, byte[] out);

    public static native int workingDirectory(byte[] out);

    // For these four the path may be null.
    public static native int setMode(int at, byte[] path, int mode);

    public static native int setOwner(int at, byte[] path, int flags, int user, int group);

    /** Takes the seconds and nanoseconds of the last access, then of the last change. */
    public static native int setTimes(int at, byte[] path, int flags, long[] times);

    /** Returns a stream, which takes over the descriptor if there is no path. */
    public static native long openDirectory(int fd, byte[] path);

    /** Returns 0 at the end. */
    public static native int readDirectory(long stream, byte[] out);

    public static native int closeDirectory(long stream);

    public static native int pageSize();

    public static native long map(int fd, int protection, int flags, long position, long size);

    public static native int unmap(long address, long size);

    public static native int syncMapping(long address, long size);

    public static native int advise(long address, long size, boolean needed);

    /** Returns 1 if every page is in memory. */
    public static native int isResident(long address, long size);

    public static native int openWatcher();

    public static native int addWatch(int fd, long path, int events);

    public static native int removeWatch(int fd, int watch);

    public static native int socketPair(int[] ends);

    /** Fills in the end to read, then the end to write. */
    public static native int pipe(int[] ends);

    /** Waits until either can be read, and returns how many can. */
    public static native int awaitInput(int first, int second);

    public static native int accountName(boolean group, int id, byte[] out);

    /** Returns -1 if there is no such user or group. */
    public static native int accountId(boolean group, byte[] name);

    /** Names and values, alternating, each a {@code byte[]}. */
    public static native Object[] environment();

    /** Returns null if it is not set. */
    public static native byte[] variable(byte[] name);

    /** The seconds that local time is now ahead of UTC, by the C library's rules. */
    public static native int zoneOffset();

    public static native byte[] describeError(int number);

    /** The C library's words for a failed call's result. */
    @SuppressWarnings("deprecation")
    public static String message(long result) {
        return new String(describeError((int) -result), 0);
    }

    public static int check(int result) throws IOException {
        return (int) check((long) result);
    }

    public static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(message(result));
        }
        return result;
    }

    /** Decodes the name that a call left in {@code out}. */
    public static String name(byte[] out, int length) {
        return Platform.decode(Arrays.copyOf(out, length));
    }
}
