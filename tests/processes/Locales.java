import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.*;
import java.util.logging.*;

/** The parts of the JDK that load data or providers: locales, charsets, bundles, digests and logging. */
public class Locales {
    public static class Words extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"hello", "Hello, {0}"}};
        }
    }

    static void format(Locale locale) {
        ZonedDateTime time = ZonedDateTime.of(2024, 2, 29, 13, 5, 9, 0, ZoneId.of("Europe/Paris"));
        System.out.println(String.format(locale, "%,d %,.2f %e %S %tB %<tA", 1234567, 9876.545, 1e-5, "i", time));
        System.out.println(NumberFormat.getPercentInstance(locale).format(0.256));
        System.out.println(NumberFormat.getCurrencyInstance(locale).format(-1234.5).replaceAll("[^ -~]", "?"));
        System.out.println(new DecimalFormat("#,##0.0#", DecimalFormatSymbols.getInstance(locale)).format(1e6 / 3));
        System.out.println(new MessageFormat("{0,number} {1,choice,0#no|1#one} {2}", locale)
                .format(new Object[] {12345.678, 1, "file"}));
        System.out.println(time.format(DateTimeFormatter.ofPattern("EEE d MMMM yyyy h:mm a zzzz", locale)));
        System.out.println(time.format(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG).withLocale(locale)));
        SimpleDateFormat dates = new SimpleDateFormat("EEEE MMM d G w z", locale);
        dates.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        System.out.println(dates.format(Date.from(time.toInstant())));
        System.out.println(Locale.GERMANY.getDisplayName(locale));
        System.out.println(Collator.getInstance(locale).compare("a", "B"));
    }

    static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    public static void main(String[] args) throws Exception {
        for (Locale locale : List.of(Locale.ROOT, Locale.ENGLISH, Locale.US)) {
            format(locale);
        }
        String[] sigmas = {"\u039f\u03a3", "\u03a3", "\u039f\u03a3 \u039f\u03a3\u039f", "A.\u03a3", "A\u03a3'B"};
        for (String greek : sigmas) {
            System.out.println(hex(greek.toLowerCase(Locale.ROOT).getBytes("UTF-8")));
        }
        System.out.println(hex("i\u00df".toUpperCase(new Locale("tr")).getBytes("UTF-8")));
        System.out.println(hex(Normalizer.normalize("\u00e9", Normalizer.Form.NFD).getBytes("UTF-8")));
        System.out.println(Character.getName(0x20ac));
        BreakIterator words = BreakIterator.getWordInstance(Locale.US);
        words.setText("two words");
        System.out.println(words.next() + " " + words.next() + " " + words.next());

        for (String name : List.of("utf8", "ASCII", "latin1", "UTF-16", "UTF-32LE", "Cp1252", "KOI8-R", "l9")) {
            Charset charset = Charset.forName(name);
            byte[] bytes = "a\u00e9\u20ac\u0416".getBytes(charset);
            System.out.println(charset + " " + hex(bytes) + " " + new String(bytes, charset).hashCode());
        }
        System.out.println(Charset.isSupported("absent"));
        System.out.println(hex("\u65e5\u672c".getBytes(Charset.availableCharsets().get("Shift_JIS"))));

        System.out.println(MessageFormat.format(ResourceBundle.getBundle("Locales$Words").getString("hello"), "you"));
        try {
            ResourceBundle.getBundle("absent", Locale.US);
        } catch (MissingResourceException e) {
            System.out.println(e.getMessage());
        }

        for (String algorithm : List.of("MD5", "SHA-1", "sha-256", "SHA-512", "SHA3-256")) {
            System.out.println(hex(MessageDigest.getInstance(algorithm).digest(new byte[200])));
        }
        UUID random = UUID.randomUUID();
        System.out.println(random.version() + " " + random.variant() + " " + random.equals(UUID.randomUUID()));
        System.out.println(UUID.nameUUIDFromBytes(new byte[1]) + " " + new Random(1).nextGaussian());
        System.out.println(new SecureRandom().nextLong() == new SecureRandom().nextLong());
        System.out.println(java.util.random.RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(1).nextLong());
        System.out.println(java.net.IDN.toASCII("b\u00fccher.example"));

        Logger logger = Logger.getLogger("sample");
        System.out.println(logger.getParent().getHandlers()[0].getClass() + " " + logger.isLoggable(Level.FINE));
        logger.setUseParentHandlers(false);
        logger.addHandler(new StreamHandler() {
            @Override
            public void publish(LogRecord record) {
                System.out.println(record.getLevel().getLocalizedName() + " " + record.getSourceClassName() + "."
                        + record.getSourceMethodName() + " " + getFormatter().formatMessage(record));
            }
        });
        logger.log(Level.WARNING, "{0} left", 3);
        System.getLogger("sample").log(System.Logger.Level.INFO, "through System.Logger");
        // The log manager holds it weakly, with its handler.
        java.lang.ref.Reference.reachabilityFence(logger);
    }
}
