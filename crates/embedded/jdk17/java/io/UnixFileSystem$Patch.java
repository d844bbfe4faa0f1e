package java.io;

import java.util.ArrayList;
import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;

final class UnixFileSystem$Patch {
    private static byte[] path(File file) {
        return Platform.encode(file.getPath());
    }

    /** Resolves the longest prefix that exists, and takes the dots out of the rest. */
    private String canonicalize0(String path) throws IOException {
        byte[] out = new byte[Posix.PATH_MAX];
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            int length = Posix.realPath(Platform.encode(path.substring(0, end)), out);
            if (length >= 0) {
                return withoutDots(Posix.name(out, length).concat(path.substring(end)));
            }
            if (length != -Posix.ENOENT && length != -Posix.ENOTDIR && length != -Posix.EACCES) {
                Posix.check(length);
            }
        }
        return withoutDots(path);
    }

    private static String withoutDots(String absolute) {
        String result = "";
        for (int start = 0, end; start < absolute.length(); start = end) {
            end = absolute.indexOf('/', start + 1);
            end = end < 0 ? absolute.length() : end;
            String step = absolute.substring(start, end);
            if (step.equals("/..")) {
                result = result.substring(0, Math.max(0, result.lastIndexOf('/')));
            } else if (!step.equals("/.") && !step.equals("/")) {
                result = result.concat(step);
            }
        }
        return result.isEmpty() ? "/" : result;
    }

    public int getBooleanAttributes0(File file) {
        FileStatus status = new FileStatus(path(file));
        return (status.result == 0 ? FileSystem.BA_EXISTS : 0)
                | (status.type() == FileStatus.REGULAR ? FileSystem.BA_REGULAR : 0)
                | (status.type() == FileStatus.DIRECTORY ? FileSystem.BA_DIRECTORY : 0);
    }

    /** The JDK numbers the three kinds of access as the system does. */
    public boolean checkAccess(File file, int access) {
        return Posix.access(path(file), access) == 0;
    }

    public long getLastModifiedTime(File file) {
        long[] values = new FileStatus(path(file)).values;
        return values[FileStatus.MODIFIED] * 1000 + values[FileStatus.MODIFIED + 1] / 1_000_000;
    }

    public long getLength(File file) {
        return new FileStatus(path(file)).values[FileStatus.SIZE];
    }

    public boolean setPermission(File file, int access, boolean enable, boolean ownerOnly) {
        FileStatus status = new FileStatus(path(file));
        int mode = (int) status.values[FileStatus.MODE];
        int bits = access * (ownerOnly ? 0100 : 0111);
        return status.result == 0
                && Posix.setMode(Posix.AT_FDCWD, path(file), enable ? mode | bits : mode & ~bits) == 0;
    }

    public boolean setReadOnly(File file) {
        return setPermission(file, FileSystem.ACCESS_WRITE, false, false);
    }

    public boolean createFileExclusively(String path) throws IOException {
        int fd = Posix.open(Posix.AT_FDCWD, Platform.encode(path), Posix.O_RDWR | Posix.O_CREAT | Posix.O_EXCL, 0666);
        if (fd == -Posix.EEXIST) {
            return false;
        }
        Posix.check(Posix.close(Posix.check(fd)));
        return true;
    }

    private boolean delete0(File file) {
        int result = Posix.unlink(Posix.AT_FDCWD, path(file), 0);
        return (result == -Posix.EISDIR ? Posix.unlink(Posix.AT_FDCWD, path(file), Posix.AT_REMOVEDIR) : result) == 0;
    }

    public String[] list(File folder) {
        long stream = Posix.openDirectory(-1, path(folder));
        if (stream < 0) {
            return null;
        }
        try {
            ArrayList<String> names = new ArrayList<>();
            byte[] out = new byte[Posix.PATH_MAX];
            for (int length; (length = Posix.readDirectory(stream, out)) > 0; ) {
                String name = Posix.name(out, length);
                if (!name.equals(".") && !name.equals("..")) {
                    names.add(name);
                }
            }
            return names.toArray(new String[names.size()]);
        } finally {
            Posix.closeDirectory(stream);
        }
    }

    public boolean createDirectory(File file) {
        return Posix.makeDirectory(path(file), 0777) == 0;
    }

    private boolean rename0(File from, File to) {
        return Posix.rename(Posix.AT_FDCWD, path(from), Posix.AT_FDCWD, path(to)) == 0;
    }

    public boolean setLastModifiedTime(File file, long millis) {
        long unchanged = (1 << 30) - 2;
        long[] times = {0, unchanged, millis / 1000, millis % 1000 * 1_000_000};
        return Posix.setTimes(Posix.AT_FDCWD, path(file), 0, times) == 0;
    }

    public long getSpace(File file, int kind) {
        long[] volume = new long[5];
        Posix.volume(-1, path(file), volume);
        return volume[0] * volume[kind == FileSystem.SPACE_TOTAL ? 1 : kind == FileSystem.SPACE_FREE ? 2 : 3];
    }

    private long getNameMax0(String path) {
        long[] volume = new long[5];
        return path != null && Posix.volume(-1, Platform.encode(path), volume) == 0 ? volume[4] : 255;
    }
}
