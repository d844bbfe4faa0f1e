package java.lang;

import jdk.internal.cortado.Support;

final class ModuleLayer$Patch {
    static {
        int none = 0;
    }

    public static ModuleLayer boot() {
        throw Support.unsupported("module layers");
    }

    public static ModuleLayer empty() {
        throw Support.unsupported("module layers");
    }
}
