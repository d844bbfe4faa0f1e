package jdk.internal.cortado;

import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the executable's classes by name. */
public final class ImageClasses {
    private static final int MAX_DIMENSIONS = 255;

    private ImageClasses() {}

    /** The class with this binary name, which is no array's, or null. */
    public static Class<?> find(String name) {
        Class<?>[] classes = Intrinsics.image().classes;
        int low = 0;
        int high = classes.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = classes[middle].getName().compareTo(name);
            if (order == 0) {
                return classes[middle];
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return null;
    }

    /** As {@link #find}, but a class that exists and was not compiled is an error. */
    static Class<?> findOrReport(String name) {
        Class<?> found = find(name);
        if (found == null && (indexOf(Intrinsics.image().absentClasses, name) >= 0 || isOfLibrary(name))) {
            throw notCompiled("class " + name, name, " { *; }");
        }
        return found;
    }

    private static boolean isOfLibrary(String name) {
        byte[] hashes = Intrinsics.image().libraryClassHashes;
        for (int at = 0; name.startsWith("java") && at < hashes.length; at += Integer.BYTES) {
            int hash = 0;
            for (int i = 0; i < Integer.BYTES; i++) {
                hash = hash << 8 | hashes[at + i] & 0xff;
            }
            if (hash == name.hashCode()) {
                return true;
            }
        }
        return false;
    }

    /** As {@link #find}, among the classes of the bootstrap loader. */
    public static Class<?> findBootstrap(String name) {
        Class<?> found = find(name);
        return found != null && found.getClassLoader() == null ? found : null;
    }

    /** The package of that name among the classes of {@code loader}, or null. */
    public static Package findPackage(String name, ClassLoader loader) {
        for (Class<?> c : Intrinsics.image().classes) {
            if (c.getName().startsWith(name) && c.getClassLoader() == loader && c.getPackageName().equals(name)) {
                return c.getPackage();
            }
        }
        return null;
    }

    /** Defines the packages of all the classes of {@code loader}. */
    public static Set<Package> packages(ClassLoader loader) {
        Set<Package> packages = new LinkedHashSet<>();
        for (Class<?> c : Intrinsics.image().classes) {
            if (c.getClassLoader() == loader) {
                packages.add(c.getPackage());
            }
        }
        return packages;
    }

    /** The index of {@code name} in {@code sorted}, or -1. */
    static int indexOf(String[] sorted, String name) {
        int low = 0;
        int high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = sorted[middle].compareTo(name);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return -1;
    }

    public static Class<?> forName(String name, boolean initialize, ClassLoader loader)
            throws ClassNotFoundException {
        if (name.indexOf('/') >= 0) {
            throw new ClassNotFoundException(name);
        }
        if (name.startsWith("[")) {
            return arrayForName(name, loader);
        }
        Class<?> found = loader == null ? findBootstrap(name) : loader.loadClass(name);
        if (found == null || !found.getName().equals(name)) {
            throw new ClassNotFoundException(loader == null ? name.replace('.', '/') : name);
        }
        if (initialize) {
            Support.initialize(found);
        }
        return found;
    }

    private static Class<?> arrayForName(String name, ClassLoader loader) throws ClassNotFoundException {
        int dimensions = 0;
        while (name.startsWith("[", dimensions)) {
            dimensions++;
        }
        int rest = name.length() - dimensions;
        Class<?> type = null;
        if (rest == 1) {
            type = primitive(name.charAt(dimensions));
        } else if (rest > 2 && name.charAt(dimensions) == 'L' && name.endsWith(";")) {
            String element = name.substring(dimensions + 1, name.length() - 1);
            type = element.startsWith("[") ? null : forName(element, false, loader);
        }
        if (type == null || type == void.class || dimensions > MAX_DIMENSIONS) {
            throw new ClassNotFoundException(name.replace('.', '/'));
        }
        for (int i = 0; i < dimensions; i++) {
            type = Support.arrayClassOf(type);
        }
        return type;
    }

    /** The primitive type with this descriptor, or null. */
    static Class<?> primitive(char descriptor) {
        int index = "ZCFDBSIJV".indexOf(descriptor);
        return index < 0 ? null : Intrinsics.image().primitives[index];
    }

    /** The error for something that the analysis did not foresee. It gives the rule that would keep it. */
    public static Error notCompiled(String what, String className, String members) {
        return new Error("cortado did not compile " + what + " for reflection: add `-keep class " + className
                + members + "` to a file given to --rules");
    }
}
