package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Posix;

final class FileKey$Patch {
    private long st_dev;
    private long st_ino;

    private void init(FileDescriptor fd) throws IOException {
        FileStatus status = new FileStatus(IOUtil.fdVal(fd));
        Posix.check(status.result);
        st_dev = status.values[FileStatus.DEVICE];
        st_ino = status.values[FileStatus.INODE];
    }
}
