package sun.nio.fs;

import static jdk.internal.cortado.Posix.AT_FDCWD;
import static jdk.internal.cortado.Posix.AT_SYMLINK_NOFOLLOW;

import java.util.Arrays;
import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Posix;

/** Paths go to the system as arrays, so the JDK's native buffers and the thread that frees them are not needed. */
final class UnixNativeDispatcher$Patch {
    /** Every optional call exists. */
    private static final int capabilities = -1;

    static {
        int none = 0;
    }

    static int check(long result) throws UnixException {
        if (result < 0) {
            throw new UnixException((int) -result);
        }
        return (int) result;
    }

    private static byte[] bytes(UnixPath path) {
        return path.getByteArrayForSysCalls();
    }

    static byte[] strerror(int number) {
        return Posix.describeError(number);
    }

    static byte[] getcwd() throws UnixException {
        byte[] out = new byte[Posix.PATH_MAX];
        return Arrays.copyOf(out, check(Posix.workingDirectory(out)));
    }

    static int dup(int fd) throws UnixException {
        return check(Posix.duplicate(fd, -1));
    }

    static int open(UnixPath path, int flags, int mode) throws UnixException {
        return openat(AT_FDCWD, bytes(path), flags, mode);
    }

    static int openat(int at, byte[] path, int flags, int mode) throws UnixException {
        return check(Posix.open(at, path, flags, mode));
    }

    private static void close0(int fd) {
        Posix.close(fd);
    }

    static int read(int fd, long address, int length) throws UnixException {
        int result;
        do {
            result = Posix.readMemory(fd, address, length, -1);
        } while (result == -Posix.EINTR);
        return check(result);
    }

    static int write(int fd, long address, int length) throws UnixException {
        int result;
        do {
            result = Posix.writeMemory(fd, address, length, -1);
        } while (result == -Posix.EINTR);
        return check(result);
    }

    static void link(UnixPath target, UnixPath path) throws UnixException {
        check(Posix.link(bytes(target), bytes(path), false));
    }

    static void symlink(byte[] target, UnixPath path) throws UnixException {
        check(Posix.link(target, bytes(path), true));
    }

    static byte[] readlink(UnixPath path) throws UnixException {
        byte[] out = new byte[Posix.PATH_MAX];
        return Arrays.copyOf(out, check(Posix.readLink(bytes(path), out)));
    }

    static byte[] realpath(UnixPath path) throws UnixException {
        byte[] out = new byte[Posix.PATH_MAX];
        return Arrays.copyOf(out, check(Posix.realPath(bytes(path), out)));
    }

    static void unlink(UnixPath path) throws UnixException {
        unlinkat(AT_FDCWD, bytes(path), 0);
    }

    static void rmdir(UnixPath path) throws UnixException {
        unlinkat(AT_FDCWD, bytes(path), Posix.AT_REMOVEDIR);
    }

    static void unlinkat(int at, byte[] path, int flags) throws UnixException {
        check(Posix.unlink(at, path, flags));
    }

    static void mknod(UnixPath path, int mode, long device) throws UnixException {
        check(Posix.makeNode(bytes(path), mode, device));
    }

    static void mkdir(UnixPath path, int mode) throws UnixException {
        check(Posix.makeDirectory(bytes(path), mode));
    }

    static void rename(UnixPath from, UnixPath to) throws UnixException {
        renameat(AT_FDCWD, bytes(from), AT_FDCWD, bytes(to));
    }

    static void renameat(int fromAt, byte[] from, int toAt, byte[] to) throws UnixException {
        check(Posix.rename(fromAt, from, toAt, to));
    }

    /** Returns the mode, or 0 if the file cannot be reached. */
    static int stat(UnixPath path) {
        return (int) new FileStatus(bytes(path)).values[FileStatus.MODE];
    }

    static void stat(UnixPath path, UnixFileAttributes$Patch attributes) throws UnixException {
        fstatat(AT_FDCWD, bytes(path), 0, attributes);
    }

    static void lstat(UnixPath path, UnixFileAttributes$Patch attributes) throws UnixException {
        fstatat(AT_FDCWD, bytes(path), AT_SYMLINK_NOFOLLOW, attributes);
    }

    static void fstat(int fd, UnixFileAttributes$Patch attributes) throws UnixException {
        fstatat(fd, null, 0, attributes);
    }

    static void fstatat(int at, byte[] path, int flags, UnixFileAttributes$Patch attributes) throws UnixException {
        FileStatus status = new FileStatus(at, path, flags);
        check(status.result);
        attributes.fill(status.values);
    }

    static void statvfs(UnixPath path, UnixFileStoreAttributes$Patch attributes) throws UnixException {
        long[] volume = new long[5];
        check(Posix.volume(-1, bytes(path), volume));
        attributes.fill(volume);
    }

    static void access(UnixPath path, int mode) throws UnixException {
        check(Posix.access(bytes(path), mode));
    }

    static boolean exists(UnixPath path) {
        return Posix.access(bytes(path), 0) == 0;
    }

    static void chown(UnixPath path, int user, int group) throws UnixException {
        check(Posix.setOwner(AT_FDCWD, bytes(path), 0, user, group));
    }

    static void lchown(UnixPath path, int user, int group) throws UnixException {
        check(Posix.setOwner(AT_FDCWD, bytes(path), AT_SYMLINK_NOFOLLOW, user, group));
    }

    static void fchown(int fd, int user, int group) throws UnixException {
        check(Posix.setOwner(fd, null, 0, user, group));
    }

    static void chmod(UnixPath path, int mode) throws UnixException {
        check(Posix.setMode(AT_FDCWD, bytes(path), mode));
    }

    static void fchmod(int fd, int mode) throws UnixException {
        check(Posix.setMode(fd, null, mode));
    }

    static void utimes(UnixPath path, long accessed, long modified) throws UnixException {
        check(Posix.setTimes(AT_FDCWD, bytes(path), 0, times(accessed, modified, 1000)));
    }

    static void lutimes(UnixPath path, long accessed, long modified) throws UnixException {
        check(Posix.setTimes(AT_FDCWD, bytes(path), AT_SYMLINK_NOFOLLOW, times(accessed, modified, 1000)));
    }

    static void futimes(int fd, long accessed, long modified) throws UnixException {
        check(Posix.setTimes(fd, null, 0, times(accessed, modified, 1000)));
    }

    static void futimens(int fd, long accessed, long modified) throws UnixException {
        check(Posix.setTimes(fd, null, 0, times(accessed, modified, 1)));
    }

    /** As on HotSpot, a fraction of a second before 1970 is refused, and the JDK then tries again with 0. */
    private static long[] times(long accessed, long modified, long nanosPerUnit) {
        long second = 1_000_000_000 / nanosPerUnit;
        return new long[] {
            accessed / second, accessed % second * nanosPerUnit, modified / second, modified % second * nanosPerUnit
        };
    }

    static long opendir(UnixPath path) throws UnixException {
        long stream = Posix.openDirectory(-1, bytes(path));
        check(stream);
        return stream;
    }

    static long fdopendir(int fd) throws UnixException {
        long stream = Posix.openDirectory(fd, null);
        check(stream);
        return stream;
    }

    static byte[] readdir(long stream) throws UnixException {
        // 255 characters, which some file systems count in UTF-16.
        byte[] out = new byte[3 * 255];
        int length = check(Posix.readDirectory(stream, out));
        return length == 0 ? null : Arrays.copyOf(out, length);
    }

    static void closedir(long stream) throws UnixException {
        check(Posix.closeDirectory(stream));
    }

    static byte[] getpwuid(int user) throws UnixException {
        byte[] out = new byte[256];
        return Arrays.copyOf(out, check(Posix.accountName(false, user, out)));
    }

    static byte[] getgrgid(int group) throws UnixException {
        byte[] out = new byte[256];
        return Arrays.copyOf(out, check(Posix.accountName(true, group, out)));
    }

    static int getpwnam(String name) {
        return Posix.accountId(false, Util.toBytes(name));
    }

    static int getgrnam(String name) {
        return Posix.accountId(true, Util.toBytes(name));
    }

    static int fgetxattr(int fd, byte[] name, long value, int size) throws UnixException {
        return check(Posix.getAttribute(fd, name, value, size));
    }

    static void fsetxattr(int fd, byte[] name, long value, int size) throws UnixException {
        check(Posix.setAttribute(fd, name, value, size));
    }

    static void fremovexattr(int fd, byte[] name) throws UnixException {
        check(Posix.removeAttribute(fd, name));
    }

    static int flistxattr(int fd, long names, int size) throws UnixException {
        return check(Posix.listAttributes(fd, names, size));
    }
}
