package jdk.internal.misc;

/** What holds on every target. Unsafe asks the runtime for the sizes of an address and of a page. */
final class UnsafeConstants$Patch {
    static final boolean BIG_ENDIAN = false;
    static final boolean UNALIGNED_ACCESS = true;
    static final int DATA_CACHE_LINE_FLUSH_SIZE = 0;

    static {
        int none = 0;
    }
}
