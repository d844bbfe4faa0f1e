package sun.util.locale.provider;

import java.util.ServiceLoader;
import java.util.spi.LocaleServiceProvider;
import sun.util.locale.provider.SPILocaleProviderAdapter.*;

class SPILocaleProviderAdapter$Patch {
    /** A gate keeps this out of programs that have no providers. */
    protected <P extends LocaleServiceProvider> P findInstalledProvider(Class<P> service) {
        LocaleServiceProvider delegate = null;
        for (P provider : ServiceLoader.load(service, ClassLoader.getSystemClassLoader())) {
            delegate = delegate == null ? delegateFor(service) : delegate;
            ((SPILocaleProviderAdapter$Delegate$Patch) delegate).addImpl(provider);
        }
        return service.cast(delegate);
    }

    private static LocaleServiceProvider delegateFor(Class<?> service) {
        return switch (service.getSimpleName()) {
            case "BreakIteratorProvider" -> new BreakIteratorProviderDelegate();
            case "CalendarDataProvider" -> new CalendarDataProviderDelegate();
            case "CalendarNameProvider" -> new CalendarNameProviderDelegate();
            case "CollatorProvider" -> new CollatorProviderDelegate();
            case "CurrencyNameProvider" -> new CurrencyNameProviderDelegate();
            case "DateFormatProvider" -> new DateFormatProviderDelegate();
            case "DateFormatSymbolsProvider" -> new DateFormatSymbolsProviderDelegate();
            case "DecimalFormatSymbolsProvider" -> new DecimalFormatSymbolsProviderDelegate();
            case "LocaleNameProvider" -> new LocaleNameProviderDelegate();
            case "NumberFormatProvider" -> new NumberFormatProviderDelegate();
            case "TimeZoneNameProvider" -> new TimeZoneNameProviderDelegate();
            default -> throw new java.util.ServiceConfigurationError("SPI locale provider cannot be instantiated.");
        };
    }
}
