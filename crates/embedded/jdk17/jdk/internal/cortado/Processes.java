package jdk.internal.cortado;

import java.io.IOException;
import java.util.Arrays;

/** System calls on processes, in the manner of {@link Posix}, and what {@code /proc} says of them. */
public final class Processes {
    public static final int SIGKILL = 9;
    public static final int SIGTERM = 15;

    private static final int X_OK = 1;

    private Processes() {}

    /**
     * Returns the child's id. The arguments and the environment are blocks of texts that each end in NUL. A null
     * environment or directory is this process's. The three descriptors become the child's standard streams.
     */
    private static native int spawn(byte[] path, byte[] arguments, byte[] environment, byte[] directory, int[] streams);

    /** Returns the child's exit status, or 128 plus the signal that ended it. */
    public static native int await(int pid, boolean reaps);

    public static native int signal(int pid, int signal);

    public static native int ownId();

    public static native int parentId();

    /** As {@link #spawn}, but a name without a slash is sought in this process's {@code PATH}, as by execvp. */
    public static int start(String name, byte[] arguments, byte[] environment, String directory, int[] streams) {
        int result = name.isEmpty() ? -Posix.ENOENT : directory == null ? 0 : checkAccess(directory + "/.", null);
        if (result < 0) {
            return result;
        }
        result = -Posix.ENOENT;
        for (String path : candidates(name)) {
            int error = checkAccess(path, directory);
            if (error == 0) {
                return run(path, name, arguments, environment, directory, streams);
            }
            result = result == -Posix.EACCES ? result : error;
        }
        return result;
    }

    private static String[] candidates(String name) {
        if (name.indexOf('/') >= 0) {
            return new String[] {name};
        }
        byte[] variable = Posix.variable(Platform.encode("PATH"));
        String[] paths = (variable == null ? ":/bin:/usr/bin" : Platform.decode(variable)).split(":", -1);
        for (int i = 0; i < paths.length; i++) {
            paths[i] = (paths[i].isEmpty() ? "." : paths[i]) + '/' + name;
        }
        return paths;
    }

    /** Asking first saves starting a process for each folder of the {@code PATH}. */
    private static int checkAccess(String path, String directory) {
        byte[] seen = Platform.encode(directory == null || path.startsWith("/") ? path : directory + '/' + path);
        int result = Posix.access(seen, X_OK);
        boolean isFolder = result == 0 && new FileStatus(Posix.AT_FDCWD, seen, 0).type() == FileStatus.DIRECTORY;
        return isFolder && !path.endsWith("/.") ? -Posix.EACCES : result;
    }

    /** A file that the kernel cannot run is a script for the shell. */
    private static int run(
            String path, String name, byte[] arguments, byte[] environment, String directory, int[] streams) {
        byte[] folder = directory == null ? null : Platform.encode(directory);
        int result = spawn(Platform.encode(path), prepend(name, arguments), environment, folder, streams);
        if (result != -Posix.ENOEXEC) {
            return result;
        }
        String shell = "/bin/sh";
        return spawn(Platform.encode(shell), prepend(shell, prepend(path, arguments)), environment, folder, streams);
    }

    private static byte[] prepend(String text, byte[] block) {
        byte[] first = Platform.encode(text);
        byte[] joined = Arrays.copyOf(first, first.length + 1 + block.length);
        System.arraycopy(block, 0, joined, first.length + 1, block.length);
        return joined;
    }

    /** The contents of a file that has no size, as those of {@code /proc} have none, or null. */
    public static byte[] readWhole(String path) {
        int fd = Posix.open(Posix.AT_FDCWD, Platform.encode(path), Posix.O_RDONLY, 0);
        if (fd < 0) {
            return null;
        }
        byte[] bytes = new byte[1024];
        int length = 0;
        int count;
        while ((count = Posix.read(fd, bytes, length, bytes.length - length)) > 0) {
            length += count;
            bytes = length == bytes.length ? Arrays.copyOf(bytes, 2 * length) : bytes;
        }
        Posix.close(fd);
        return count < 0 ? null : Arrays.copyOf(bytes, length);
    }

    /** The JDK's words for a process that did not start. */
    public static int check(int result) throws IOException {
        if (result < 0) {
            throw new IOException("error=" + -result + ", " + Posix.message(result));
        }
        return result;
    }
}
