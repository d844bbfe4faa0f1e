import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** Exceptions: parses and validates records, of which about a third are faulty in one way or another. */
public class Imports {
    static class SyntaxException extends Exception {
        SyntaxException(String expected, int position) { super("expected " + expected + " at " + position); }
    }

    static class RejectedException extends RuntimeException {
        RejectedException(String field, Throwable cause) { super("bad " + field, cause); }
    }

    enum Status { NEW, PAID, SHIPPED }

    static class Parser implements AutoCloseable {
        static int closed;
        private final String text;
        private int position;

        Parser(String text) { this.text = text; }

        boolean accept(char wanted) {
            if (position == text.length() || text.charAt(position) != wanted) return false;
            position++;
            return true;
        }

        void expect(char wanted) throws SyntaxException {
            if (!accept(wanted)) throw new SyntaxException("'" + wanted + "'", position);
        }

        String word() throws SyntaxException {
            int start = position;
            while (position < text.length() && Character.isLetterOrDigit(text.charAt(position))) position++;
            if (start == position) throw new SyntaxException("a word", position);
            return text.substring(start, position);
        }

        Object value() throws SyntaxException {
            if (accept('[')) {
                List<Object> items = new ArrayList<>();
                do items.add(value()); while (accept(','));
                expect(']');
                return items;
            }
            if (!accept('{')) return word();
            Map<String, Object> fields = new HashMap<>();
            do {
                String name = word();
                expect(':');
                fields.put(name, value());
            } while (accept(','));
            expect('}');
            return fields;
        }

        @Override
        public void close() { closed++; }
    }

    static int number(Object value, String field) {
        try {
            return Integer.parseInt((String) Objects.requireNonNull(value, field));
        } catch (NumberFormatException | ClassCastException | NullPointerException problem) {
            throw new RejectedException(field, problem);
        }
    }

    static long total(Map<?, ?> order) {
        long total = Status.valueOf((String) order.get("status")).ordinal();
        for (Object item : (List<?>) order.get("items")) {
            Map<?, ?> fields = (Map<?, ?>) item;
            total += number(fields.get("price"), "price") / number(fields.get("count"), "count");
        }
        return total;
    }

    static String generate(Random random) {
        StringBuilder text = new StringBuilder("{status:").append(random.nextInt(20) == 0 ? "LOST" : "PAID").append(",items:[");
        for (int i = random.nextInt(3); i >= 0; i--) {
            String price = switch (random.nextInt(40)) {
                case 0, 1 -> "free";
                case 2 -> "[1,2]";
                case 3 -> "";
                default -> Integer.toString(random.nextInt(10_000));
            };
            text.append("{price:").append(price).append(random.nextInt(40) == 0 ? ",cuont:" : ",count:");
            text.append(random.nextInt(30)).append(i > 0 ? "}," : "}");
        }
        return text.append(random.nextInt(20) == 0 ? "}" : "]}").toString();
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int i = 0; i < 1000 * size; i++) {
            try (Parser parser = new Parser(generate(random))) {
                checksum += total((Map<?, ?>) parser.value());
            } catch (SyntaxException | IllegalArgumentException problem) {
                checksum += problem.getMessage().length();
            } catch (RejectedException problem) {
                checksum += problem.getMessage().hashCode() + (problem.getCause() instanceof NumberFormatException ? 1 : 2);
            } catch (ArithmeticException problem) {
                checksum--;
            } finally {
                checksum *= 31;
            }
        }
        System.out.println(checksum + " " + Parser.closed);
    }
}
