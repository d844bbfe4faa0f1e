package sun.nio.fs;

import jdk.internal.cortado.FileStatus;

final class UnixFileAttributes$Patch {
    private int st_mode;
    private int st_nlink;
    private int st_uid;
    private int st_gid;
    private long st_ino;
    private long st_dev;
    private long st_rdev;
    private long st_size;
    private long st_atime_sec;
    private long st_atime_nsec;
    private long st_mtime_sec;
    private long st_mtime_nsec;
    private long st_ctime_sec;
    private long st_ctime_nsec;
    private long st_birthtime_sec;
    private long st_birthtime_nsec;

    void fill(long[] values) {
        st_mode = (int) values[FileStatus.MODE];
        st_nlink = (int) values[FileStatus.LINKS];
        st_uid = (int) values[FileStatus.USER];
        st_gid = (int) values[FileStatus.GROUP];
        st_ino = values[FileStatus.INODE];
        st_dev = values[FileStatus.DEVICE];
        st_rdev = values[FileStatus.SPECIAL_DEVICE];
        st_size = values[FileStatus.SIZE];
        st_atime_sec = values[FileStatus.ACCESSED];
        st_atime_nsec = values[FileStatus.ACCESSED + 1];
        st_mtime_sec = values[FileStatus.MODIFIED];
        st_mtime_nsec = values[FileStatus.MODIFIED + 1];
        st_ctime_sec = values[FileStatus.CHANGED];
        st_ctime_nsec = values[FileStatus.CHANGED + 1];
        st_birthtime_sec = values[FileStatus.CREATED];
        st_birthtime_nsec = values[FileStatus.CREATED + 1];
    }
}
