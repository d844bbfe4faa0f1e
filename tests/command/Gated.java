import java.text.*;
import java.util.*;

/** Programs for which the gates of the JDK's rare features stay closed, or must open. */
public class Gated {
    interface Log {
        void print(String format, Object value);
    }

    static void printTwice(Log log, boolean isFirst, String format, Object value) {
        log.print(isFirst ? "%s: " : "and %s: ", "value");
        log.print(format, value);
    }

    public static class Plain {
        public static void main(String[] arguments) throws Exception {
            printTwice(System.out::printf, arguments.length == 0, "%,.1f%n", 1234.5);
            String[] words = new String("A, B".getBytes("UTF-8"), "ISO-8859-1").replaceAll("B", "C").split(", ");
            System.out.println(words[1].toLowerCase());
        }
    }

    /** Each constant reaches the JDK by another way. */
    public static class Rare {
        static int length(String text, String charset) throws Exception {
            return text.getBytes(charset).length;
        }

        public static void main(String[] arguments) throws Exception {
            printTwice(System.out::printf, arguments.length == 0, "%tY%n", 1L << 40);
            System.out.println("%.1f %.1a".formatted(java.math.BigDecimal.ONE, 3.0) + " " + length("\u65e5", "Shift_JIS"));
            System.out.println("a1b".split("\\d")[1] + "a".replaceAll("a", "$0$0"));
            System.out.println("\u20ac\u03b1e\u0301".matches("\\N{EURO SIGN}\\p{IsGreek}(?c)[\u00e9]"));
        }
    }

    /** Groups digits by two, for a locale of its own. */
    public static class Pairs extends java.text.spi.NumberFormatProvider {
        static final Locale LOCALE = new Locale("xx");

        public Locale[] getAvailableLocales() { return new Locale[] {LOCALE}; }
        public NumberFormat getNumberInstance(Locale locale) { return new DecimalFormat("#,##"); }
        public NumberFormat getIntegerInstance(Locale locale) { return getNumberInstance(locale); }
        public NumberFormat getCurrencyInstance(Locale locale) { return getNumberInstance(locale); }
        public NumberFormat getPercentInstance(Locale locale) { return getNumberInstance(locale); }

        public static void main(String[] arguments) {
            System.out.println(String.format(LOCALE, "%,d", 123456));
        }
    }

    public static class Prying {
        public static void main(String[] arguments) throws Exception {
            System.out.println(ArrayList.class.getDeclaredField("size").trySetAccessible() + " "
                    + Thread.class.getDeclaredField("name").trySetAccessible());
        }
    }
}
