import java.text.*;
import java.time.*;
import java.time.chrono.*;
import java.time.format.*;
import java.time.temporal.WeekFields;
import java.util.*;

/** The data of locales all over the world. Given an argument, it prints a line for every locale of the JDK. */
public class WorldLocales {
    static final ZonedDateTime TIME = ZonedDateTime.of(2024, 7, 9, 13, 5, 9, 0, ZoneId.of("Europe/Paris"));
    /** With parents of their own, two codes, other digits or calendars, no data, and Unicode's extensions. */
    static final String TAGS = "de-CH fr en-IN es-MX zh-HK zh-SG no-NO nn ar-EG he sr-Latn-BA en-US-POSIX xx-YY "
            + "th-TH-u-ca-buddhist-nu-thai-x-lvariant-TH ja-JP-u-ca-japanese-x-lvariant-JP en-u-rg-dezzzz-cu-jpy";

    static void print(Object... values) {
        StringBuilder line = new StringBuilder();
        for (char c : Arrays.deepToString(values).toCharArray()) {
            line.append(c < 0x80 ? String.valueOf(c) : "\\" + Integer.toHexString(c));
        }
        System.out.println(line);
    }

    static void describe(Locale locale) {
        SimpleDateFormat dates = (SimpleDateFormat) DateFormat.getDateTimeInstance(DateFormat.FULL, DateFormat.FULL, locale);
        dates.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        List<String> words = new ArrayList<>(List.of("zebra", "\u00e4b", "ch", "Ab", "cz", "\u00f1", "\u4e2d", "\u4e00"));
        words.sort(Collator.getInstance(locale));
        print(locale, String.format(locale, "%,d %,012.2f %e %tB %<tZ", -123456789, 9876.545, 1e-5, TIME),
                NumberFormat.getCurrencyInstance(locale).format(-1234.5),
                NumberFormat.getCompactNumberInstance(locale, NumberFormat.Style.LONG).format(2_500_000),
                Currency.getInstance("EUR").getDisplayName(locale), Locale.CANADA_FRENCH.getDisplayName(locale),
                dates.format(Date.from(TIME.toInstant())), WeekFields.of(locale), words,
                TIME.format(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG).localizedBy(locale)),
                TIME.format(DateTimeFormatter.ofPattern("QQQQ LLLL B vvvv", locale)));
    }

    static List<Integer> boundaries(BreakIterator iterator, String text) {
        List<Integer> found = new ArrayList<>();
        iterator.setText(text);
        while (iterator.next() != BreakIterator.DONE) {
            found.add(iterator.current());
        }
        return found;
    }

    public static void main(String[] args) throws Exception {
        Locale[] all = Locale.getAvailableLocales();
        print(all.length, Collator.getAvailableLocales().length);
        Arrays.sort(all, Comparator.comparing(Locale::toString));
        Arrays.stream(args.length > 0 ? all : Arrays.stream(TAGS.split(" ")).map(Locale::forLanguageTag).toArray(Locale[]::new))
                .forEach(WorldLocales::describe);

        String thai = "\u0e01\u0e32\u0e23\u0e17\u0e14\u0e25\u0e2d\u0e07. Two e\u0301 words.";
        for (Locale locale : List.of(new Locale("th"), Locale.GERMAN)) {
            print(boundaries(BreakIterator.getWordInstance(locale), thai),
                    boundaries(BreakIterator.getLineInstance(locale), thai),
                    boundaries(BreakIterator.getSentenceInstance(locale), thai),
                    boundaries(BreakIterator.getCharacterInstance(locale), thai));
        }
        print(HijrahDate.from(TIME), JapaneseDate.from(TIME), MinguoDate.from(TIME), Chronology.of("ThaiBuddhist"));
        print(NumberFormat.getInstance(Locale.GERMANY).parse("1.234,5"),
                new SimpleDateFormat("d MMMM yyyy z", Locale.FRANCE).parse("9 juillet 2024 CEST").getTime());

        // Whether a mark stands above its letter decides these.
        int hash = 0;
        for (char mark = 0x300; mark < 0x370; mark++) {
            hash = 31 * hash + ("I" + mark).toLowerCase(new Locale("lt")).hashCode();
            hash = 31 * hash + ("I" + mark + "\u0307").toLowerCase(new Locale("tr")).hashCode();
        }
        print(hash);

        Locale.setDefault(Locale.Category.FORMAT, Locale.ITALY);
        print(String.format("%,.1f", 1234.5), MessageFormat.format("{0}", 1234.5), Locale.JAPAN.getDisplayCountry());
    }
}
