package java.text;

import java.text.spi.NumberFormatProvider;
import java.util.Locale;
import java.util.Objects;
import sun.util.locale.provider.LocaleProviderAdapter;

/** Keeps compact formats, which need streams, apart from the kinds that every Formatter can ask for. */
abstract class NumberFormat$Patch {
    private static final int NUMBER = 0;
    private static final int CURRENCY = 1;
    private static final int PERCENT = 2;

    public static NumberFormat getCompactNumberInstance() {
        return getCompactNumberInstance(Locale.getDefault(Locale.Category.FORMAT), NumberFormat.Style.SHORT);
    }

    public static NumberFormat getCompactNumberInstance(Locale locale, NumberFormat.Style style) {
        return provider(Objects.requireNonNull(locale)).getCompactNumberInstance(locale, Objects.requireNonNull(style));
    }

    private static NumberFormat getInstance(Locale locale, NumberFormat.Style style, int kind) {
        return switch (kind) {
            case NUMBER -> provider(locale).getNumberInstance(locale);
            case CURRENCY -> provider(locale).getCurrencyInstance(locale);
            case PERCENT -> provider(locale).getPercentInstance(locale);
            default -> provider(locale).getIntegerInstance(locale);
        };
    }

    private static NumberFormatProvider provider(Locale locale) {
        return LocaleProviderAdapter.getAdapter(NumberFormatProvider.class, locale).getNumberFormatProvider();
    }
}
