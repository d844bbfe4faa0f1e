import java.nio.charset.StandardCharsets;
import java.util.*;

/** `String.format`, the printing and parsing of numbers, and text in and beyond Latin-1. */
public class Formatting {
    public static void main(String[] args) {
        System.out.println(String.format("%5d|%-5d|%05d|%+d|%,d|%(d|%x|%#o", 42, 42, 42, 42, 1234567890123L, -7, -1, 8));
        System.out.println(String.format("%.3f|%10.2e|%g|%a|%,.1f|%s", Math.PI, 12345.678, 1e-5, 0.75, 1e7, Float.MIN_VALUE));
        System.out.println("%2$s %1$S %<.2s %3$c %4$b %5$b %% %6$h".formatted("one", "two", 0x1f600, null, 1, "hash"));
        System.out.printf(Locale.ROOT, "%-8s|%8s|%n", List.of(1), new StringBuilder("ab").reverse());
        for (String bad : new String[] {"%d", "%q", "%s %s"}) {
            try {
                System.out.println(String.format(bad, "text"));
            } catch (IllegalFormatException e) {
                System.out.println(e);
            }
        }

        for (String text : new String[] {"0.1", "-1e-320", "0x1.8p1", "1.7976931348623157e308", "123456789012345678901", "x"}) {
            try {
                System.out.println(Double.parseDouble(text) + " " + Float.parseFloat(text));
            } catch (NumberFormatException e) {
                System.out.println(e);
            }
        }
        System.out.println(Long.toString(Long.MIN_VALUE, 36) + " " + Long.toUnsignedString(-1) + " " + Integer.decode("-0x7f"));

        String text = "Straße, ĉu Ωμέγα 😀";
        System.out.println(text.toUpperCase(Locale.ROOT) + " " + text.codePoints().filter(Character::isLetter).count());
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16, StandardCharsets.ISO_8859_1)) {
            byte[] bytes = text.getBytes(charset);
            System.out.println(charset + " " + Base64.getEncoder().encodeToString(bytes) + " " + new String(bytes, charset));
        }
        System.out.println(" a\n  b\n".stripIndent().lines().toList() + " " + "ab".repeat(3).replace("ba", "é").indexOf('é'));
        System.out.println((new String("literal").intern() == "literal") + " " + HexFormat.of().toHexDigits(text.hashCode()));
        Scanner scanner = new Scanner("12 word 2.5");
        System.out.println(scanner.nextInt() + " " + scanner.next() + " " + scanner.nextDouble() + " " + scanner.hasNext());
    }
}
