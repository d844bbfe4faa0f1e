package jdk.internal.loader;

import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.ImageLoader;
import jdk.internal.cortado.JdkResources;

class BootLoader$Patch {
    static {
        int none = 0;
    }

    private static final class Tables {
        static final Module UNNAMED_MODULE = Module$Patch.create(null, null);
        static final ConcurrentHashMap<?, ?> VALUES = new ConcurrentHashMap<>();
    }

    public static Module getUnnamedModule() {
        return Tables.UNNAMED_MODULE;
    }

    public static ConcurrentHashMap<?, ?> getClassLoaderValueMap() {
        return Tables.VALUES;
    }

    public static boolean hasClassPath() {
        return false;
    }

    /** The JDK's native methods are in the runtime. */
    public static void loadLibrary(String name) {}

    public static Class<?> loadClassOrNull(String name) {
        return ImageClasses.findBootstrap(name);
    }

    public static URL findResource(String module, String name) {
        return null;
    }

    public static URL findResource(String name) {
        return null;
    }

    public static InputStream findResourceAsStream(String module, String name) {
        return JdkResources.open(name);
    }

    public static Enumeration<URL> findResources(String name) {
        return Collections.emptyEnumeration();
    }

    /** The JDK's packages have distinct names, so one table can hold those of both its loaders. */
    public static Package definePackage(Class<?> c) {
        ClassLoader table = ImageLoader.platform();
        return SharedSecrets.getJavaLangAccess().definePackage(table, c.getPackageName(), c.getModule());
    }

    public static Package getDefinedPackage(String name) {
        return ImageClasses.findPackage(name, null);
    }

    public static Stream<Package> packages() {
        return ImageClasses.packages(null).stream();
    }
}
