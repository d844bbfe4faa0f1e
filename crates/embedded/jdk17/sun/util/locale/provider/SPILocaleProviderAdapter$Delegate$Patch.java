package sun.util.locale.provider;

import java.util.spi.LocaleServiceProvider;

/** Only names the JDK's interface. */
interface SPILocaleProviderAdapter$Delegate$Patch {
    void addImpl(LocaleServiceProvider provider);
}
