package jdk.internal.loader;

import jdk.internal.cortado.ImageLoader;

class ClassLoaders$Patch {
    static {
        int none = 0;
    }

    public static ClassLoader platformClassLoader() {
        return ImageLoader.platform();
    }

    public static ClassLoader appClassLoader() {
        return ImageLoader.application();
    }
}
