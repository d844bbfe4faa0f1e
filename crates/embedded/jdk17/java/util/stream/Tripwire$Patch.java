package java.util.stream;

/** A debugging aid that would make logging reachable from every stream. */
final class Tripwire$Patch {
    static final boolean ENABLED = false;

    static {
        int none = 0;
    }
}
