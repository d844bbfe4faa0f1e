package jdk.internal.cortado;

/** The JDK's modules, made when first asked for. */
public final class Modules {
    private static final String PLATFORM_MODULES = " java.compiler java.net.http java.scripting java.security.jgss"
            + " java.smartcardio java.sql java.sql.rowset java.transaction.xa java.xml.crypto jdk.charsets"
            + " jdk.crypto.ec jdk.httpserver jdk.localedata jdk.zipfs ";

    private static Module[] modules;

    private Modules() {}

    public static synchronized Module named(String name) {
        int count = modules == null ? 0 : modules.length;
        Module[] known = modules;
        for (int i = 0; i < count; i++) {
            if (known[i].getName().equals(name)) {
                return known[i];
            }
        }
        modules = new Module[count + 1];
        for (int i = 0; i < count; i++) {
            modules[i] = known[i];
        }
        return modules[count] = Module$Patch.create(name, loaderOf(name));
    }

    /** The loader of one of the JDK's modules. */
    public static ClassLoader loaderOf(String name) {
        if (name == null || name.equals("java.base")) {
            return null;
        }
        return PLATFORM_MODULES.contains(" ".concat(name).concat(" ")) ? ImageLoader.platform() : null;
    }

    /** Whether a package of a JDK module is exported to the program. The JDK's naming conventions decide. */
    public static boolean exports(String module, String name) {
        boolean internal = name.startsWith("sun.")
                || name.contains(".internal")
                || name.startsWith("com.sun.proxy.")
                || name.startsWith("com.sun.") && module.equals("java.base");
        return !internal || opens(module, name);
    }

    public static boolean opens(String module, String name) {
        for (String opened : Intrinsics.image().openPackages) {
            if (opened.equals(module.concat("/").concat(name))) {
                return true;
            }
        }
        return module.equals("jdk.unsupported") && (name.equals("sun.misc") || name.equals("sun.reflect"));
    }
}
