package generator;

import generator.Grammar.Declaration;
import generator.Grammar.Hole;
import generator.Grammar.Piece;
import generator.Grammar.Production;
import generator.Grammar.Rule;
import generator.Grammar.Text;
import generator.Grammar.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * One random program of a {@link Grammar}.
 *
 * <p>Each program stores few types, and has its own likes and dislikes among the productions. So what is rare on
 * average is dense in some programs, and meets itself there.
 */
final class Derivation {
    static final List<String> TYPES = List.of("int", "long", "byte", "short", "char", "float", "double", "boolean");

    /** `type` is null if it serves for all. An open brace has no name. */
    private record Declared(String name, String type, String text) {}

    private static final Declared BRACE = new Declared("", null, "");

    private final Grammar grammar;
    private final Dice dice;
    private final long seed;
    private final List<String> stored = new ArrayList<>(List.of("int"));
    private final Map<Production, Integer> weights = new IdentityHashMap<>();
    private final Map<String, Integer> nesting = new HashMap<>();
    private final List<Declared> scope = new ArrayList<>();
    private int names;

    Derivation(Grammar grammar, Dice dice, long seed) {
        this.grammar = grammar;
        this.dice = dice;
        this.seed = seed;
        for (int i = dice.oneOf(1, 1, 2); i > 0; i--) {
            String type = dice.pick(TYPES);
            if (!stored.contains(type)) stored.add(type);
        }
    }

    /** Returns null if the scope allows none. */
    String expand(String name, String type) {
        Rule rule = grammar.rules.get(name);
        if (rule == null) {
            // The latest declarations are the likeliest.
            List<String> texts = declared(name, type);
            return texts.isEmpty() ? null : texts.get(Math.max(dice.below(texts.size()), dice.below(texts.size())));
        }
        int depth = nesting.getOrDefault(name, 0);
        if (rule.substitute() != null && dice.percent(rule.substitutions().get(depth))) {
            return expand(rule.substitute(), type);
        }
        List<Production> left = new ArrayList<>(rule.productions());
        left.removeIf(each -> !each.types().isEmpty() && each.types().stream().noneMatch(set -> isIn(type, set)));
        nesting.put(name, depth + 1);
        String text = null;
        while (text == null && !left.isEmpty()) {
            int known = scope.size();
            text = write(draw(left).pieces(), new HashMap<>(Map.of("$T", type, "$S", "" + seed)));
            if (text == null) scope.subList(known, scope.size()).clear();
        }
        nesting.put(name, depth);
        return text;
    }

    private List<String> declared(String name, String type) {
        List<String> found = new ArrayList<>();
        for (Declared each : scope) {
            if (each.name.equals(name) && (each.type == null || each.type.equals(type))) found.add(each.text);
        }
        return found;
    }

    private boolean isIn(String type, String set) {
        return switch (set) {
            case "stored" -> stored.contains(type);
            case "numeric" -> !type.equals("boolean");
            case "integral" -> TYPES.indexOf(type) < TYPES.indexOf("float");
            case "narrow" -> List.of("byte", "short", "char").contains(type);
            case "real" -> type.equals("float") || type.equals("double");
            default -> type.equals(set);
        };
    }

    private Production draw(List<Production> left) {
        int total = 0;
        for (Production each : left) {
            total += weights.computeIfAbsent(each, unused -> each.weight() * dice.oneOf(1, 10, 10, 10, 40));
        }
        for (int i = 0, point = dice.below(total); ; i++) {
            point -= weights.get(left.get(i));
            if (point < 0) return left.remove(i);
        }
    }

    private String write(List<Piece> pieces, Map<String, String> variables) {
        StringBuilder out = new StringBuilder();
        for (Piece piece : pieces) {
            if (piece instanceof Text text) {
                if (text.text().equals("{")) scope.add(BRACE);
                if (text.text().equals("}")) scope.subList(scope.lastIndexOf(BRACE), scope.size()).clear();
                out.append(text.text());
            } else if (piece instanceof Variable variable) {
                out.append(variables.computeIfAbsent(variable.name(), this::fresh));
            } else if (piece instanceof Declaration declaration) {
                String text = write(declaration.pieces(), variables);
                if (text == null) return null;
                scope.add(new Declared(declaration.name(), type(declaration.type(), variables), text));
            } else if (!fill((Hole) piece, variables, out)) {
                return null;
            }
        }
        return out.toString();
    }

    private boolean fill(Hole hole, Map<String, String> variables, StringBuilder out) {
        boolean isForEach = hole.mark().equals("*");
        if (isForEach && !grammar.rules.containsKey(hole.name())) {
            out.append(String.join("\n", declared(hole.name(), variables.get("$T"))));
            return true;
        }
        int count = isForEach ? stored.size() : 1 + dice.below(hole.most());
        for (int i = 0; i < count; i++) {
            String type = isForEach ? stored.get(i) : type(hole.type() == null ? "T" : hole.type(), variables);
            String text = expand(hole.name(), type);
            if (text == null) return false;
            if (hole.binding() != null) variables.put("$" + hole.binding(), text);
            if (!hole.mark().equals("?")) out.append(i == 0 ? "" : "\n").append(text);
        }
        return true;
    }

    private String type(String name, Map<String, String> variables) {
        return name == null || name.length() > 1 ? name : variables.computeIfAbsent("$" + name, this::fresh);
    }

    private String fresh(String variable) {
        return switch (variable) {
            case "@" -> "" + names++;
            case "$U" -> dice.pick(dice.percent(80) ? stored : TYPES);
            case "$N" -> "(" + (dice.bits() >> dice.below(64)) + "L)";
            default -> throw new IllegalArgumentException("not bound: " + variable);
        };
    }
}
