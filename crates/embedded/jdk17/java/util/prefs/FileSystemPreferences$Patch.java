package java.util.prefs;

import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;

/** Each of these gives {@code errno}, or 0. */
class FileSystemPreferences$Patch {
    private static int chmod(String path, int mode) {
        return -Posix.setMode(Posix.AT_FDCWD, Platform.encode(path), mode);
    }

    /** Returns the descriptor that holds the lock, or 0, and then the error. */
    private static int[] lockFile0(String path, int mode, boolean isShared) {
        byte[] name = Platform.encode(path);
        int fd = isShared ? -1 : Posix.open(Posix.AT_FDCWD, name, Posix.O_WRONLY | Posix.O_CREAT | Posix.O_EXCL, mode);
        if (fd >= 0) {
            // Other users must be able to lock it, whatever this one's umask.
            Posix.setMode(fd, null, mode);
        } else if (isShared || fd == -Posix.EEXIST) {
            fd = Posix.open(Posix.AT_FDCWD, name, isShared ? Posix.O_RDONLY : Posix.O_WRONLY, 0);
        }
        int result = fd < 0 ? fd : Posix.lock(fd, isShared ? 0 : 1, false, 0, 0);
        if (result < 0 && fd >= 0) {
            Posix.close(fd);
        }
        return new int[] {result < 0 ? 0 : fd, -result};
    }

    /** Closing releases the lock. */
    private static int unlockFile0(int fd) {
        return -Posix.close(fd);
    }
}
