package java.lang;

import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.ModuleDescriptors;
import jdk.internal.cortado.Modules;
import jdk.internal.cortado.JdkResources;

/** The JDK's modules read and export everything to one another. The program is in an unnamed module. */
public final class Module$Patch {
    private String name;
    private ClassLoader loader;

    static {
        int none = 0;
    }

    public static Module create(String name, ClassLoader loader) {
        Module module = new Module(loader);
        ((Module$Patch) (Object) module).name = name;
        return module;
    }

    public ModuleDescriptor getDescriptor() {
        return name == null ? null : ModuleDescriptors.of(name);
    }

    public ModuleLayer getLayer() {
        return name == null ? null : ModuleLayer.boot();
    }

    public Set<String> getPackages() {
        if (name != null) {
            return getDescriptor().packages();
        }
        Set<String> names = new HashSet<>();
        for (Package defined : ImageClasses.packages(loader)) {
            names.add(defined.getName());
        }
        return names;
    }

    public boolean canRead(Module other) {
        return other.isNamed() || name == null;
    }

    public boolean canUse(Class<?> service) {
        Objects.requireNonNull(service);
        return true;
    }

    /** A null {@code other} stands for every module. */
    private boolean implIsExportedOrOpen(String packageName, Module other, boolean open) {
        if (name == null || other == (Object) this) {
            return true;
        }
        if (open) {
            return Modules.opens(name, packageName);
        }
        return other != null && other.isNamed() || Modules.exports(name, packageName);
    }

    private void implAddReads(Module other, boolean syncVM) {}

    private void implAddExportsOrOpens(String packageName, Module other, boolean open, boolean syncVM) {}

    void implAddUses(Class<?> service) {}

    public InputStream getResourceAsStream(String resource) {
        String path = resource.startsWith("/") ? resource.substring(1) : resource;
        return name == null && loader != null ? loader.getResourceAsStream(path) : JdkResources.open(path);
    }

    /** It stands for a declaration with no annotations. */
    private Class<?> moduleInfoClass() {
        return Object.class;
    }
}
