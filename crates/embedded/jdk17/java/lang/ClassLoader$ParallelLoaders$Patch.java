package java.lang;

class ClassLoader$ParallelLoaders$Patch {
    static native boolean isRegistered(Class<? extends ClassLoader> c);
}
