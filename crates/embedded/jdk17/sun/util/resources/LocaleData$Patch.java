package sun.util.resources;

import static jdk.internal.cortado.Intrinsics.jdkFile;

import java.util.Locale;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import sun.util.locale.provider.LocaleProviderAdapter;

/** Reads packs in place of bundle classes. Each kind of data has a holder, so a program gets only those it can ask for. */
class LocaleData$Patch {
    private LocaleProviderAdapter.Type type;

    private ResourceBundle find(LocaleBundles cldr, LocaleBundles compat, Locale locale) {
        return (type == LocaleProviderAdapter.Type.CLDR ? cldr : compat).find(locale);
    }

    public ResourceBundle getCalendarData(Locale locale) {
        return find(Calendars.CLDR, Calendars.COMPAT, locale);
    }

    public OpenListResourceBundle getCurrencyNames(Locale locale) {
        return (OpenListResourceBundle) find(Currencies.CLDR, Currencies.COMPAT, locale);
    }

    public OpenListResourceBundle getLocaleNames(Locale locale) {
        return (OpenListResourceBundle) find(Names.CLDR, Names.COMPAT, locale);
    }

    public TimeZoneNamesBundle getTimeZoneNames(Locale locale) {
        return (TimeZoneNamesBundle) find(Zones.CLDR, Zones.COMPAT, locale);
    }

    public ResourceBundle getDateFormatData(Locale locale) {
        return find(Formats.CLDR, Formats.COMPAT, locale);
    }

    public ResourceBundle getNumberFormatData(Locale locale) {
        return find(Numbers.CLDR, Numbers.COMPAT, locale);
    }

    public ResourceBundle getBreakIteratorInfo(Locale locale) {
        return Breaks.COMPAT.find(locale);
    }

    public ResourceBundle getBreakIteratorResources(Locale locale) {
        return new BreakRules(getBreakIteratorInfo(locale));
    }

    public ResourceBundle getCollationData(Locale locale) {
        return Collations.COMPAT.find(locale);
    }

    /** Each of these adds to the bundle of one locale, and has no parent. */
    private static OpenListResourceBundle getSupplementary(String baseName, Locale locale) {
        return (OpenListResourceBundle) Formats.SUPPLEMENTS.link(locale, null);
    }

    public static ResourceBundle getBundle(String baseName, Locale locale) {
        boolean isCldr = baseName.contains(".cldr.");
        LocaleData data = new LocaleData(isCldr ? LocaleProviderAdapter.Type.CLDR : LocaleProviderAdapter.Type.JRE);
        return switch (baseName.substring(baseName.lastIndexOf('.') + 1)) {
            case "BreakIteratorInfo" -> data.getBreakIteratorInfo(locale);
            case "CalendarData" -> data.getCalendarData(locale);
            case "CollationData" -> data.getCollationData(locale);
            case "CurrencyNames" -> data.getCurrencyNames(locale);
            case "FormatData" -> data.getDateFormatData(locale);
            case "JavaTimeSupplementary" -> Formats.SUPPLEMENTS.find(locale);
            case "LocaleNames" -> data.getLocaleNames(locale);
            case "TimeZoneNames" -> data.getTimeZoneNames(locale);
            default -> throw new MissingResourceException("Can't find bundle for base name " + baseName, baseName, "");
        };
    }

    private static final class Calendars {
        static final LocaleBundles CLDR = new LocaleBundles(
                "sun.util.resources.cldr.CalendarData", jdkFile("sun/util/resources/cldr/CalendarData*"));
        static final LocaleBundles COMPAT =
                new LocaleBundles("sun.util.resources.CalendarData", jdkFile("sun/util/resources/CalendarData*"));
    }

    private static final class Currencies {
        static final LocaleBundles CLDR = new LocaleBundles(
                "sun.util.resources.cldr.CurrencyNames", jdkFile("sun/util/resources/cldr/CurrencyNames*"));
        static final LocaleBundles COMPAT =
                new LocaleBundles("sun.util.resources.CurrencyNames", jdkFile("sun/util/resources/CurrencyNames*"));
    }

    private static final class Names {
        static final LocaleBundles CLDR = new LocaleBundles(
                "sun.util.resources.cldr.LocaleNames", jdkFile("sun/util/resources/cldr/LocaleNames*"));
        static final LocaleBundles COMPAT =
                new LocaleBundles("sun.util.resources.LocaleNames", jdkFile("sun/util/resources/LocaleNames*"));
    }

    private static final class Zones extends LocaleBundles {
        static final LocaleBundles CLDR =
                new Zones("sun.util.resources.cldr.TimeZoneNames", jdkFile("sun/util/resources/cldr/TimeZoneNames*"));
        static final LocaleBundles COMPAT =
                new Zones("sun.util.resources.TimeZoneNames", jdkFile("sun/util/resources/TimeZoneNames*"));

        Zones(String baseName, byte[] pack) {
            super(baseName, pack);
        }

        @Override
        ResourceBundle create(Object[][] contents) {
            return new TimeZoneNamesBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
        }
    }

    private static final class Formats extends LocaleBundles {
        static final LocaleBundles CLDR =
                new LocaleBundles("sun.text.resources.cldr.FormatData", jdkFile("sun/text/resources/cldr/FormatData*"));
        static final LocaleBundles COMPAT = new Formats();
        static final LocaleBundles SUPPLEMENTS = new LocaleBundles(
                "sun.text.resources.JavaTimeSupplementary", jdkFile("sun/text/resources/JavaTimeSupplementary*"));

        Formats() {
            super("sun.text.resources.FormatData", jdkFile("sun/text/resources/FormatData*"));
        }

        @Override
        ResourceBundle create(Object[][] contents) {
            return new ParallelListResourceBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
        }
    }

    /** The small part of the formats that numbers need. */
    private static final class Numbers {
        static final LocaleBundles CLDR = new LocaleBundles(
                "sun.text.resources.cldr.FormatData", jdkFile("sun/text/resources/cldr/FormatData*Number"));
        static final LocaleBundles COMPAT =
                new LocaleBundles("sun.text.resources.FormatData", jdkFile("sun/text/resources/FormatData*Number"));
    }

    private static final class Breaks {
        static final LocaleBundles COMPAT = new LocaleBundles(
                "sun.text.resources.BreakIteratorInfo", jdkFile("sun/text/resources/BreakIteratorInfo*"));
    }

    private static final class Collations {
        static final LocaleBundles COMPAT =
                new LocaleBundles("sun.text.resources.CollationData", jdkFile("sun/text/resources/CollationData*"));
    }
}
