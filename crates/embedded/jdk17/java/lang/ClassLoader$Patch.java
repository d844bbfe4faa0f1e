package java.lang;

import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.ImageLoader;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Support;

/** Loaders can delegate and serve resources. None can define a class. */
abstract class ClassLoader$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private ClassLoader parent;
    private String name;
    private Module unnamedModule;
    private volatile ConcurrentHashMap<String, NamedPackage> packages;
    private volatile ConcurrentHashMap<?, ?> classLoaderValueMap;

    static {
        int none = 0;
    }

    private ClassLoader$Patch(Void unused, String name, ClassLoader parent) {
        this.name = name;
        this.parent = parent;
        this.unnamedModule = new Module(self());
    }

    private ClassLoader self() {
        return (ClassLoader) (Object) this;
    }

    String nameAndId() {
        String text = name == null ? getClass().getName() : "'" + name + "'";
        return self() instanceof ImageLoader ? text : text + " @" + Integer.toHexString(System.identityHashCode(this));
    }

    public final boolean isRegisteredAsParallelCapable() {
        return self() instanceof ImageLoader || ClassLoader$ParallelLoaders$Patch.isRegistered(self().getClass());
    }

    public static ClassLoader getSystemClassLoader() {
        return ImageLoader.application();
    }

    public static InputStream getSystemResourceAsStream(String resource) {
        return ImageLoader.application().getResourceAsStream(resource);
    }

    protected Class<?> loadClass(String className, boolean resolve) throws ClassNotFoundException {
        synchronized (self().getClassLoadingLock(className)) {
            Class<?> found;
            try {
                found = parent == null ? findBootstrapClass(className) : parent.loadClass(className, false);
            } catch (ClassNotFoundException e) {
                found = null;
            }
            return found != null ? found : self().findClass(className);
        }
    }

    private static Class<?> findBootstrapClass(String className) {
        return ImageClasses.findBootstrap(className);
    }

    private Class<?> findLoadedClass0(String className) {
        Class<?> found = className == null ? null : ImageClasses.find(className);
        return found != null && found.getClassLoader() == self() ? found : null;
    }

    protected final Class<?> defineClass(String className, byte[] bytes, int start, int length, ProtectionDomain d) {
        throw Support.unsupported("defining a class at run time");
    }

    protected final Class<?> defineClass(String className, ByteBuffer bytes, ProtectionDomain domain) {
        throw Support.unsupported("defining a class at run time");
    }

    static Class<?> defineClass1(ClassLoader loader, String className, byte[] bytes, int start, int length,
            ProtectionDomain domain, String source) {
        throw Support.unsupported("defining a class at run time");
    }

    static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String className, byte[] bytes, int start,
            int length, ProtectionDomain domain, boolean initialize, int flags, Object classData) {
        throw Support.unsupported("defining a class at run time");
    }

    // Assertions are disabled when the program is compiled, as if every class had been initialized.

    public void setDefaultAssertionStatus(boolean enabled) {}

    public void setPackageAssertionStatus(String packageName, boolean enabled) {}

    public void setClassAssertionStatus(String className, boolean enabled) {}

    public void clearAssertionStatus() {}

    /** Made on demand, so that a loader alone does not reach the map's code. */
    private ConcurrentHashMap<String, NamedPackage> packageTable() {
        synchronized (unnamedModule) {
            if (packages == null) {
                packages = new ConcurrentHashMap<>();
            }
            return packages;
        }
    }

    Package definePackage(String packageName, Module module) {
        if (!packageTable().containsKey(packageName)) {
            packages.putIfAbsent(packageName, newPackage(packageName, module));
        }
        return (Package) packages.get(packageName);
    }

    private Package newPackage(String packageName, Module module) {
        String[] rows = Intrinsics.image().packageVersions;
        for (int at = 0; at < rows.length && !module.isNamed(); at += 7) {
            if (rows[at].equals(packageName)) {
                return new Package(packageName, rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4], rows[at + 5],
                        rows[at + 6], null, self());
            }
        }
        return new Package(packageName, module);
    }

    protected Package definePackage(String packageName, String specTitle, String specVersion, String specVendor,
            String title, String version, String vendor, URL sealBase) {
        Package defined =
                new Package(packageName, specTitle, specVersion, specVendor, title, version, vendor, sealBase, self());
        if (packageTable().putIfAbsent(packageName, defined) != null) {
            throw new IllegalArgumentException(packageName);
        }
        return defined;
    }

    public final Package getDefinedPackage(String packageName) {
        Package defined = (Package) packageTable().get(Objects.requireNonNull(packageName, "name cannot be null"));
        return defined != null ? defined : ImageClasses.findPackage(packageName, self());
    }

    Stream<Package> packages() {
        ImageClasses.packages(self());
        return packageTable().values().stream().map(Package.class::cast);
    }

    ConcurrentHashMap<?, ?> createOrGetClassLoaderValueMap() {
        synchronized (unnamedModule) {
            if (classLoaderValueMap == null) {
                classLoaderValueMap = new ConcurrentHashMap<>();
            }
            return classLoaderValueMap;
        }
    }
}
