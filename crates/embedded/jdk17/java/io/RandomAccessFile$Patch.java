package java.io;

import jdk.internal.cortado.Posix;

final class RandomAccessFile$Patch {
    private static final int O_RDWR = 2;
    private static final int O_SYNC = 4;
    private static final int O_DSYNC = 8;

    private FileDescriptor$Patch fd;

    private void open0(String name, int mode) throws FileNotFoundException {
        int access = (mode & O_RDWR) == 0 ? Posix.O_RDONLY : Posix.O_RDWR | Posix.O_CREAT;
        fd.open(name, access | ((mode & O_SYNC) == 0 ? 0 : Posix.O_SYNC) | ((mode & O_DSYNC) == 0 ? 0 : Posix.O_DSYNC));
    }

    private int read0() throws IOException {
        return fd.read();
    }

    private int readBytes(byte[] bytes, int offset, int length) throws IOException {
        return fd.read(bytes, offset, length);
    }

    private void write0(int b) throws IOException {
        fd.write(b);
    }

    private void writeBytes(byte[] bytes, int offset, int length) throws IOException {
        fd.write(bytes, offset, length);
    }

    public long getFilePointer() throws IOException {
        return fd.seek(0, Posix.SEEK_CUR);
    }

    private void seek0(long position) throws IOException {
        fd.seek(position, Posix.SEEK_SET);
    }

    public long length() throws IOException {
        return fd.length();
    }

    public void setLength(long length) throws IOException {
        long position = fd.seek(0, Posix.SEEK_CUR);
        Posix.check(Posix.truncate(fd.openNumber(), length));
        if (position > length) {
            fd.seek(length, Posix.SEEK_SET);
        }
    }
}
