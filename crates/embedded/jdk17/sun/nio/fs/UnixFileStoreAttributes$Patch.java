package sun.nio.fs;

final class UnixFileStoreAttributes$Patch {
    private long f_frsize;
    private long f_blocks;
    private long f_bfree;
    private long f_bavail;

    void fill(long[] volume) {
        f_frsize = volume[0];
        f_blocks = volume[1];
        f_bfree = volume[2];
        f_bavail = volume[3];
    }
}
