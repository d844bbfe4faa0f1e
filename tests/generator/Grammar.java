package generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rules that describe Java source. {@link Derivation} makes a program of them.
 *
 * <p>A rule starts with `name:`. With `name: other 0 50 100`, the rule `other` takes its place in that percentage of
 * cases, by how deep it is nested in itself. Each production is indented by four spaces, and its further lines by more.
 * It may start with a weight, as in `3*`, and then with the types that it suits, as in `[int real]`.
 *
 * <pre>
 * $T $U          the type at hand, and one that each use of a production draws
 * $N $S @        a random long; the seed; a number for names, which is new in each use of a production
 * #name          a production of the rule, or else a text that was declared under that name
 * #name:int      the same for another type, which may be U. `#int` is short for `#value:int`
 * #name*3        one to three of them
 * #name=x        one, which `$x` then repeats
 * #?name         one, which is not written
 * #*name         one for each type that the program stores, or all the texts of that name
 * #+name`text`   declares a text until the enclosing brace closes; with `:T` after the name, only for that type
 * </pre>
 *
 * A production that needs a text of which none is declared is not used.
 */
final class Grammar {
    record Rule(List<Production> productions, String substitute, List<Integer> substitutions) {}

    /** No types means all. */
    record Production(int weight, List<String> types, List<Piece> pieces) {}

    sealed interface Piece {}

    record Text(String text) implements Piece {}

    record Variable(String name) implements Piece {}

    /** `type` and `binding` may be null. */
    record Hole(String mark, String name, String type, int most, String binding) implements Piece {}

    record Declaration(String name, String type, List<Piece> pieces) implements Piece {}

    private static final Pattern PRODUCTION =
        Pattern.compile("(?:(\\d+)\\* ?)?(?:\\[([a-z ]+)] )?(.*)", Pattern.DOTALL);
    private static final Pattern PIECE = Pattern.compile("#\\+(?<declared>\\w+)(?::(?<only>\\w+))?`(?<text>[^`]*)`"
        + "|#(?<mark>[?*]?)(?<name>\\w+)(?::(?<type>\\w+))?(?:\\*(?<most>\\d+))?(?:=(?<binding>\\w))?"
        + "|(?<variable>\\$\\w|@)|[{}]|[^#$@{}]+");

    final Map<String, Rule> rules = new HashMap<>();

    Grammar(String source) {
        for (String block : source.replaceAll("(?m)^ *//.*\n", "").strip().split("\n+(?=\\S)")) {
            String[] parts = block.split("\n {4}(?! )");
            List<String> head = List.of(parts[0].split(":? +|:"));
            List<Production> productions = new ArrayList<>();
            for (int i = 1; i < parts.length; i++) productions.add(production(parts[i].replaceAll("\n +", "\n")));
            Rule rule = new Rule(productions, head.size() > 1 ? head.get(1) : null,
                head.stream().skip(2).map(Integer::valueOf).toList());
            if (rules.put(head.get(0), rule) != null) throw new IllegalArgumentException("two rules: " + head.get(0));
        }
        // A misspelt name would only switch its production off.
        Pattern.compile("#[?*]?(\\w+)").matcher(source).results().map(hole -> hole.group(1)).forEach(name -> {
            boolean isDeclared = source.contains("#+" + name + "`") || source.contains("#+" + name + ":");
            if (!rules.containsKey(name) && !isDeclared && !Derivation.TYPES.contains(name)) {
                throw new IllegalArgumentException("no rule or declaration: " + name);
            }
        });
    }

    private static Production production(String text) {
        Matcher parts = PRODUCTION.matcher(text);
        parts.matches();
        return new Production(count(parts.group(1)),
            parts.group(2) == null ? List.of() : List.of(parts.group(2).split(" ")), pieces(parts.group(3)));
    }

    private static List<Piece> pieces(String text) {
        List<Piece> pieces = new ArrayList<>();
        for (Matcher found = PIECE.matcher(text); found.find(); ) {
            if (found.group("declared") != null) {
                pieces.add(new Declaration(found.group("declared"), found.group("only"), pieces(found.group("text"))));
            } else if (found.group("name") != null) {
                boolean isShort = Derivation.TYPES.contains(found.group("name"));
                pieces.add(new Hole(found.group("mark"), isShort ? "value" : found.group("name"),
                    found.group(isShort ? "name" : "type"), count(found.group("most")), found.group("binding")));
            } else {
                pieces.add(found.group("variable") != null ? new Variable(found.group()) : new Text(found.group()));
            }
        }
        return pieces;
    }

    private static int count(String digits) {
        return digits == null ? 1 : Integer.parseInt(digits);
    }
}
