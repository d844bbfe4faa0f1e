package jdk.internal.cortado;

/** Thrown by what works on a JVM but cannot in an executable. */
public final class UnsupportedFeatureError extends LinkageError {
    private static final long serialVersionUID = 1;

    UnsupportedFeatureError(String what) {
        super("not supported in a native executable: " + what);
    }
}
