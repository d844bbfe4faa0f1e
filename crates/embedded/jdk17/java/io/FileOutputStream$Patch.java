package java.io;

import jdk.internal.cortado.Posix;

final class FileOutputStream$Patch {
    private FileDescriptor$Patch fd;

    private void open0(String name, boolean append) throws FileNotFoundException {
        fd.open(name, Posix.O_WRONLY | Posix.O_CREAT | (append ? Posix.O_APPEND : Posix.O_TRUNC));
    }

    private void write(int b, boolean append) throws IOException {
        fd.write(b);
    }

    private void writeBytes(byte[] bytes, int offset, int length, boolean append) throws IOException {
        fd.write(bytes, offset, length);
    }
}
