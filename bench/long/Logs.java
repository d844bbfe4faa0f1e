import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Formatting, regular expressions and parsing: writes a server's log, reads it back and sums it up. */
public class Logs {
    static final Pattern LINE = Pattern.compile(
            "(\\d{1,3}(?:\\.\\d{1,3}){3}) \\[([^\\]]+)\\] \"(GET|POST|PUT) (\\S+)\" (\\d{3}) (\\d+) ([0-9.]+)ms (.*)");
    static final Pattern NUMBER = Pattern.compile("/\\d+");
    static final Pattern ADDRESS = Pattern.compile("\\b[\\w.]+@\\w+\\.(?:com|org)\\b", Pattern.CASE_INSENSITIVE);
    static final String[] METHODS = {"GET", "GET", "GET", "POST", "PUT"};
    static final String[] PAGES = {"users", "orders", "items", "search", "cart"};
    static final LocalDateTime START = LocalDateTime.of(2020, 1, 1, 0, 0);

    static class Totals {
        long requests, bytes, errors;
        double millis;

        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%6d requests, %,d bytes, %d errors, %.2f ms", requests, bytes, errors, millis / requests);
        }
    }

    static String line(Random random) {
        String host = "10." + random.nextInt(256) + "." + random.nextInt(256) + "." + random.nextInt(256);
        String time = START.plusSeconds(random.nextInt(30_000_000)).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
        String path = "/" + PAGES[random.nextInt(PAGES.length)] + "/" + random.nextInt(100_000) + "?page=" + random.nextInt(9);
        String note = random.nextInt(4) == 0 ? "sent to user." + Integer.toHexString(random.nextInt()) + "@example.org today" : "no remarks";
        return String.format(Locale.ROOT, "%s [%s] \"%s %s\" %d %d %sms %s", host, time, METHODS[random.nextInt(METHODS.length)], path,
                random.nextInt(20) == 0 ? 500 : 200, random.nextInt(50_000), random.nextInt(100_000) / 100.0, note);
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            Map<String, Totals> pages = new TreeMap<>();
            for (int i = 0; i < 1000; i++) {
                Matcher matcher = LINE.matcher(line(random));
                if (!matcher.matches()) throw new IllegalStateException("a line does not match");
                String page = NUMBER.matcher(matcher.group(4).split("\\?")[0]).replaceAll("/{id}");
                Totals totals = pages.computeIfAbsent(matcher.group(3) + " " + page, key -> new Totals());
                totals.requests++;
                totals.bytes += Long.parseLong(matcher.group(6));
                totals.millis += Double.parseDouble(matcher.group(7));
                if (Integer.parseInt(matcher.group(5)) >= 500) totals.errors++;
                checksum += LocalDateTime.parse(matcher.group(2)).getDayOfWeek().getValue();
                checksum += ADDRESS.matcher(matcher.group(8)).replaceAll("<hidden>").length();
            }
            checksum = checksum * 31 + pages.toString().hashCode();
        }
        System.out.println(checksum);
    }
}
