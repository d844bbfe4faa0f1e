package java.io;

/** The caches of canonical names are off by default, and stay so. */
final class FileSystem$Patch {
    static final boolean useCanonCaches = false;
    static final boolean useCanonPrefixCache = false;

    static {
        int none = 0;
    }
}
