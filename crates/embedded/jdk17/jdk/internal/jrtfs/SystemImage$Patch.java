package jdk.internal.jrtfs;

/** Each file system finds its own image, so there is no one home to look for. */
abstract class SystemImage$Patch {
    static {
        int none = 0;
    }
}
