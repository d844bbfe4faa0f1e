package sun.util.locale.provider;

import java.util.List;
import java.util.Locale;
import java.util.spi.LocaleServiceProvider;

/** Without the warnings about faulty providers, which would make all of logging reachable. */
final class LocaleServiceProviderPool$Patch {
    private native List<LocaleServiceProvider> findProviders(Locale locale, boolean isObjectProvider);

    @SuppressWarnings("unchecked")
    private <P extends LocaleServiceProvider, S> S getLocalizedObjectImpl(
            LocaleServiceProviderPool.LocalizedObjectGetter<P, S> getter,
            Locale locale, boolean isObjectProvider, String key, Object... parameters) {
        for (Locale candidate : LocaleServiceProviderPool.getLookupLocales(locale)) {
            for (LocaleServiceProvider provider : findProviders(candidate, isObjectProvider)) {
                S found = getter.getObject((P) provider, locale, key, parameters);
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }

    static Locale getLookupLocale(Locale locale) {
        boolean isLegacy = locale.equals(JRELocaleConstants.JA_JP_JP) || locale.equals(JRELocaleConstants.TH_TH_TH);
        return isLegacy ? locale : locale.stripExtensions();
    }
}
