package sun.security.jca;

import jdk.internal.cortado.Support;

class Providers$Patch {
    static {
        int none = 0;
    }

    public static ProviderList getProviderList() {
        throw Support.unsupported("security providers");
    }

    public static ProviderList getFullProviderList() {
        throw Support.unsupported("security providers");
    }
}
