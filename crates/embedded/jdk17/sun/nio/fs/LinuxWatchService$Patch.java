package sun.nio.fs;

import static sun.nio.fs.UnixNativeDispatcher$Patch.check;

import jdk.internal.cortado.Posix;

final class LinuxWatchService$Patch {
    /** An inotify event is four ints and then a name, on every target. */
    private static int eventSize() {
        return 16;
    }

    private static int[] eventOffsets() {
        return new int[] {0, 4, 8, 12, 16};
    }

    private static int inotifyInit() throws UnixException {
        return check(Posix.openWatcher());
    }

    private static int inotifyAddWatch(int fd, long path, int events) throws UnixException {
        return check(Posix.addWatch(fd, path, events));
    }

    private static void inotifyRmWatch(int fd, int watch) throws UnixException {
        check(Posix.removeWatch(fd, watch));
    }

    private static void configureBlocking(int fd, boolean blocking) throws UnixException {
        check(Posix.setFlag(fd, Posix.O_NONBLOCK, !blocking));
    }

    private static void socketpair(int[] ends) throws UnixException {
        check(Posix.socketPair(ends));
    }

    private static int poll(int first, int second) throws UnixException {
        return check(Posix.awaitInput(first, second));
    }
}
