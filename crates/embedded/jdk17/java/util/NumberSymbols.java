package java.util;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.spi.NumberFormatProvider;
import sun.util.locale.provider.CalendarDataUtility;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.ResourceBundleBasedAdapter;

/** What a Formatter needs of a locale to write a number. It is found without java.text, which needs currencies. */
final class NumberSymbols {
    // Indices into a bundle's NumberElements.
    private static final int POINT = 0;
    private static final int COMMA = 1;
    private static final int ZERO = 4;

    private static final NumberSymbols PLAIN = new NumberSymbols(Locale.US, '0', '.', ',', 3);

    private static NumberSymbols latest;

    private final Locale locale;
    final char zero;
    final char point;
    final char comma;
    /** Zero if digits are not grouped. */
    final int groupSize;

    private NumberSymbols(Locale locale, char zero, char point, char comma, int groupSize) {
        this.locale = locale;
        this.zero = zero;
        this.point = point;
        this.comma = comma;
        this.groupSize = groupSize;
    }

    static NumberSymbols of(Locale locale) {
        if (locale == null || locale.equals(Locale.US)) {
            return PLAIN;
        }
        NumberSymbols symbols = latest;
        if (symbols == null || !symbols.locale.equals(locale)) {
            symbols = ofAnyProvider(locale);
            latest = symbols = symbols == null ? ofJdk(locale) : symbols;
        }
        return symbols;
    }

    /** A gate makes this return null unless the program has providers of its own. */
    private static NumberSymbols ofAnyProvider(Locale locale) {
        int groupSize = NumberFormat.getNumberInstance(locale) instanceof DecimalFormat format
                ? (format.isGroupingUsed() ? format.getGroupingSize() : 0)
                : groupSize(locale);
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
        return new NumberSymbols(
                locale, symbols.getZeroDigit(), symbols.getDecimalSeparator(), symbols.getGroupingSeparator(), groupSize);
    }

    private static NumberSymbols ofJdk(Locale locale) {
        if (locale.equals(Locale.ROOT) || locale.equals(Locale.ENGLISH)) {
            return PLAIN;
        }
        Locale region = withRegion(locale);
        String[] elements = (String[]) adapterOf(region).getLocaleResources(region).getDecimalFormatSymbolsData()[0];
        return new NumberSymbols(
                locale, elements[ZERO].charAt(0), elements[POINT].charAt(0), elements[COMMA].charAt(0), groupSize(locale));
    }

    /** The digits between the last comma of the pattern's integer part and its end. */
    private static int groupSize(Locale locale) {
        String pattern = adapterOf(locale).getLocaleResources(withRegion(locale)).getNumberPatterns()[0];
        int size = -1;
        for (int i = 0; i < pattern.length() && pattern.charAt(i) != '.' && pattern.charAt(i) != ';'; i++) {
            char next = pattern.charAt(i);
            size = next == ',' ? 0 : size >= 0 && (next == '#' || next == '0') ? size + 1 : size;
        }
        return Math.max(size, 0);
    }

    /** Unicode's extension "rg" chooses the region, unless "nu" chooses the digits. */
    private static Locale withRegion(Locale locale) {
        return locale.getUnicodeLocaleType("nu") == null ? CalendarDataUtility.findRegionOverride(locale) : locale;
    }

    private static LocaleProviderAdapter adapterOf(Locale locale) {
        LocaleProviderAdapter adapter = LocaleProviderAdapter.getAdapter(NumberFormatProvider.class, locale);
        return adapter instanceof ResourceBundleBasedAdapter ? adapter : LocaleProviderAdapter.getResourceBundleBased();
    }
}
