package jdk.internal.jimage;

/** No JVM has mapped the image already. */
class BasicImageReader$Patch {
    private static final boolean USE_JVM_MAP = false;
}
