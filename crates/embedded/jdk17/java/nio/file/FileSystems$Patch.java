package java.nio.file;

import sun.nio.fs.DefaultFileSystemProvider;

/** No system property can name another default provider. */
final class FileSystems$Patch {
    public static FileSystem getDefault() {
        return DefaultFileSystemProvider.theFileSystem();
    }
}
