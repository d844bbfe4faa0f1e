package java.util;

/** A debugging aid that would make logging reachable from every spliterator. */
final class Tripwire$Patch {
    static final boolean ENABLED = false;

    static {
        int none = 0;
    }
}
