package java.lang;

/** Every target is little-endian. */
final class StringUTF16$Patch {
    static final int HI_BYTE_SHIFT = 0;
    static final int LO_BYTE_SHIFT = 8;

    static {
        int none = 0;
    }
}
