package jdk.internal.platform;

/** The limits of control groups are not read. */
class Container$Patch {
    public static Metrics metrics() {
        return null;
    }
}
