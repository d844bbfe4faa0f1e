package sun.security.jca;

import java.security.MessageDigestSpi;
import sun.security.provider.Digests;

class Providers$Patch {
    private static volatile ProviderList providerList;

    /** From now on the list may change, so digests come from it too. */
    private static void setSystemProviderList(ProviderList list) {
        providerList = list;
        Digests.installed = name -> GetInstance.getInstance("MessageDigest", MessageDigestSpi.class, name);
    }
}
