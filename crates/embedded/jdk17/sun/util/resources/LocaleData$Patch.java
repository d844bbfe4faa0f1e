package sun.util.resources;

import java.util.Locale;
import java.util.ResourceBundle;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Resources;
import sun.util.locale.provider.LocaleProviderAdapter;

/** Makes java.base's bundles directly, so that a program gets only the kinds of data that it can ask for. */
class LocaleData$Patch {
    private LocaleProviderAdapter.Type type;

    static {
        int none = 0;
    }

    private boolean isCldr() {
        return type == LocaleProviderAdapter.Type.CLDR;
    }

    public ResourceBundle getCalendarData(Locale locale) {
        if (isCldr()) {
            return LocaleBundles.of("sun.util.resources.cldr.CalendarData", locale,
                    sun.util.resources.cldr.CalendarData::new, null, null);
        }
        return LocaleBundles.of("sun.util.resources.CalendarData", locale,
                CalendarData::new, CalendarData_en::new, null);
    }

    public OpenListResourceBundle getCurrencyNames(Locale locale) {
        if (isCldr()) {
            return (OpenListResourceBundle) LocaleBundles.of("sun.util.resources.cldr.CurrencyNames", locale,
                    sun.util.resources.cldr.CurrencyNames::new, sun.util.resources.cldr.CurrencyNames_en::new, null);
        }
        return (OpenListResourceBundle) LocaleBundles.of("sun.util.resources.CurrencyNames", locale,
                CurrencyNames::new, null, CurrencyNames_en_US::new);
    }

    public OpenListResourceBundle getLocaleNames(Locale locale) {
        if (isCldr()) {
            return (OpenListResourceBundle) LocaleBundles.of("sun.util.resources.cldr.LocaleNames", locale,
                    sun.util.resources.cldr.LocaleNames::new, sun.util.resources.cldr.LocaleNames_en::new, null);
        }
        return (OpenListResourceBundle) LocaleBundles.of("sun.util.resources.LocaleNames", locale,
                LocaleNames::new, LocaleNames_en::new, null);
    }

    public TimeZoneNamesBundle getTimeZoneNames(Locale locale) {
        if (isCldr()) {
            return (TimeZoneNamesBundle) LocaleBundles.of("sun.util.resources.cldr.TimeZoneNames", locale,
                    sun.util.resources.cldr.TimeZoneNames::new, sun.util.resources.cldr.TimeZoneNames_en::new, null);
        }
        return (TimeZoneNamesBundle) LocaleBundles.of("sun.util.resources.TimeZoneNames", locale,
                TimeZoneNames::new, TimeZoneNames_en::new, null);
    }

    public ResourceBundle getBreakIteratorInfo(Locale locale) {
        return LocaleBundles.of("sun.text.resources.BreakIteratorInfo", locale,
                sun.text.resources.BreakIteratorInfo::new, null, null);
    }

    public ResourceBundle getBreakIteratorResources(Locale locale) {
        Resources.provide("sun/text/resources/LineBreakIteratorData",
                Intrinsics.jdkFile("java.base/sun/text/resources/LineBreakIteratorData"));
        Resources.provide("sun/text/resources/SentenceBreakIteratorData",
                Intrinsics.jdkFile("java.base/sun/text/resources/SentenceBreakIteratorData"));
        Resources.provide("sun/text/resources/WordBreakIteratorData",
                Intrinsics.jdkFile("java.base/sun/text/resources/WordBreakIteratorData"));
        return LocaleBundles.of("sun.text.resources.BreakIteratorResources", locale,
                sun.text.resources.BreakIteratorResources::new, null, null);
    }

    public ResourceBundle getCollationData(Locale locale) {
        return LocaleBundles.of("sun.text.resources.CollationData", locale,
                sun.text.resources.CollationData::new, null, null);
    }

    public ResourceBundle getDateFormatData(Locale locale) {
        return getNumberFormatData(locale);
    }

    public ResourceBundle getNumberFormatData(Locale locale) {
        if (isCldr()) {
            return LocaleBundles.of("sun.text.resources.cldr.FormatData", locale,
                    sun.text.resources.cldr.FormatData::new, sun.text.resources.cldr.FormatData_en::new, null);
        }
        return LocaleBundles.of("sun.text.resources.FormatData", locale, sun.text.resources.FormatData::new,
                sun.text.resources.FormatData_en::new, sun.text.resources.FormatData_en_US::new);
    }

    /** Each of these adds to the bundle of one locale, and has no parent. */
    private static OpenListResourceBundle getSupplementary(String baseName, Locale locale) {
        if (locale.equals(Locale.ROOT)) {
            return new sun.text.resources.JavaTimeSupplementary();
        }
        return locale.equals(Locale.ENGLISH) ? new sun.text.resources.JavaTimeSupplementary_en() : null;
    }
}
