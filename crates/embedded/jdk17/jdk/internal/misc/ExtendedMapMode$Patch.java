package jdk.internal.misc;

/** The modes for persistent memory stay null. Only jdk.nio.mapmode gives them out, and executables lack it. */
final class ExtendedMapMode$Patch {
    static {
        int none = 0;
    }
}
