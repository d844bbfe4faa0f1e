package sun.util.locale.provider;

import java.util.spi.LocaleServiceProvider;

class HostLocaleProviderAdapter$Patch {
    /** The JDK has none for Linux. */
    protected <P extends LocaleServiceProvider> P findInstalledProvider(Class<P> service) {
        return null;
    }
}
