package java.io;

import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Posix;

final class FileInputStream$Patch {
    private FileDescriptor$Patch fd;

    private void open0(String name) throws FileNotFoundException {
        fd.open(name, Posix.O_RDONLY);
    }

    private int read0() throws IOException {
        return fd.read();
    }

    private int readBytes(byte[] bytes, int offset, int length) throws IOException {
        return fd.read(bytes, offset, length);
    }

    private long length0() throws IOException {
        return fd.length();
    }

    private long position0() throws IOException {
        return fd.seek(0, Posix.SEEK_CUR);
    }

    private long skip0(long count) throws IOException {
        long start = position0();
        return fd.seek(count, Posix.SEEK_CUR) - start;
    }

    private int available0() throws IOException {
        int number = fd.openNumber();
        FileStatus status = new FileStatus(number);
        int type = status.type();
        if (type == FileStatus.PIPE || type == FileStatus.CHARACTER_DEVICE || type == FileStatus.SOCKET) {
            int pending = Posix.pending(number);
            if (pending >= 0) {
                return pending;
            }
        }
        long size = type == FileStatus.REGULAR ? status.values[FileStatus.SIZE] : fd.length();
        return (int) Math.max(0, Math.min(Integer.MAX_VALUE, size - position0()));
    }
}
