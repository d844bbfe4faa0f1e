import java.math.BigDecimal;
import java.util.*;
import java.util.regex.Pattern;

/** Formats and regular expressions, whose rare features an executable has only if some argument may ask for them. */
public class PlainPatterns {
    static String format(String format, Object argument) {
        try {
            return String.format(Locale.US, format, argument);
        } catch (IllegalFormatException e) {
            return e.toString();
        }
    }

    static String replace(String text, String regex, String replacement) {
        try {
            return text.replaceAll(regex, replacement);
        } catch (RuntimeException e) {
            return e.getClass().getName();
        }
    }

    public static void main(String[] args) {
        String formats = "%|a%|%%%n|%5%|%-5n|%1$d%<,d|%2$d|%0$d|%$d|%01d|%,015d|%(+d|% d|%--3d|%-d|%.d|%.2d|%5.|%1$|%q|%#X|%5S"
                + "|%99999999999d|%.99999999999s|%t|%5t|%t1|%tq|%t%|%Tj|%-6tY.|%\u00e9|%1$1$d|%<s";
        for (String format : formats.split("\\|")) {
            System.out.println(format(format, -15_000_000_000L).replace('\u00e9', '?'));
        }
        System.out.println(format("%,.2f %<,012.1f %<e", new BigDecimal("-123456.785")) + format("%,.0f", 999.5));

        for (String text : List.of("", ",", ",a,,b, c,,", "a.b|c]", "aaaaa", "\ud83d\ude00")) {
            for (String regex : List.of(",", ", ", "aa", "\\.", "\\|", "]", ".", "", "\\d", "\ude00")) {
                StringBuilder line = new StringBuilder();
                for (int limit = -1; limit <= 2; limit++) {
                    line.append(text.split(regex, limit).length).append(Arrays.toString(text.split(regex, limit)));
                }
                for (String replacement : Arrays.asList("-", "", "$0$0", "\\\\", "$", null)) {
                    line.append(' ').append(replace(text, regex, replacement));
                }
                System.out.println(line.toString().replaceAll("[^ -~]", "?"));
            }
        }
        System.out.println(Pattern.compile("\u00e9", Pattern.CANON_EQ).matcher("e\u0301").matches());
        System.out.println("\u20ac\u03b1".matches("\\N{EURO SIGN}\\p{IsGreek}"));
    }
}
