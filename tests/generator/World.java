package generator;

import generator.Member.Role;
import generator.Type.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** `World FOLDER WorldSEED...` writes the sources of a random program for each seed, into `FOLDER/WorldSEED.source`. */
public final class World {
    static final List<String> EXCEPTIONS = List.of("p0.Low", "p1.High", "p0.Other");

    private final Dice dice;
    private final Hierarchy hierarchy;
    private final Expressions expressions;
    private final Statements statements;
    /** The share of types whose initializers may have effects. */
    private final int noisy;
    private final Map<String, String> sources = new TreeMap<>();

    private World(long seed) {
        dice = new Dice(seed);
        hierarchy = new Hierarchy(dice);
        expressions = new Expressions(dice, hierarchy);
        statements = new Statements(dice, hierarchy, expressions);
        noisy = dice.oneOf(0, 20, 60);
    }

    public static void main(String[] args) throws IOException {
        for (int i = 1; i < args.length; i++) {
            long seed = Long.parseLong(args[i].substring("World".length()));
            save(sources(seed), Path.of(args[0], args[i] + ".source"));
        }
    }

    /** Returns the sources by the names of their classes. */
    public static Map<String, String> sources(long seed) {
        return new World(seed).write("World" + seed);
    }

    /** Returns the files. */
    public static List<Path> save(Map<String, String> sources, Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Map.Entry<String, String> source : sources.entrySet()) {
            Path file = folder.resolve(source.getKey().replace('.', '/') + ".java");
            Files.createDirectories(file.getParent());
            files.add(Files.writeString(file, source.getValue()));
        }
        return files;
    }

    private Map<String, String> write(String name) {
        for (Type each : hierarchy.types(type -> type.outer == null)) add(each.toString(), declaration(each));
        add("p0.Low", "public class Low extends RuntimeException {\npublic Low() { super(\"low\"); }\n}");
        add("p1.High", "public class High extends p0.Low {}");
        add("p0.Other",
            "public class Other extends RuntimeException {\npublic Other() { super(\"other\"); }\n}");
        StringBuilder main =
            new StringBuilder("public class " + name + " {\npublic static void main(String[] args) {\n");
        // Only a package's own code can reach all of it.
        for (int i = 0; i < 3; i++) {
            Type driver = new Type(Kind.CLASS, "p" + i, null, "Driver");
            add(driver.toString(), driver(driver));
            main.append(driver + ".run();\n" + (dice.percent(50) ? driver + ".run();\n" : ""));
        }
        add(name, main + "}\n}");
        return sources;
    }

    private void add(String name, String text) {
        String header = name.contains(".") ? "package " + name.split("\\.")[0] + ";\n" : "";
        sources.put(name, header + "import static check.Check.*;\n" + text + "\n");
    }

    private String driver(Type driver) {
        StringBuilder text = new StringBuilder("public class Driver {\npublic static void run() {\n");
        for (int i = 4 + dice.below(12); i > 0; i--) {
            Scope scope = new Scope(driver, Hierarchy.LEVELS, false);
            String call = statements.call(scope);
            text.append(guarded(statements.several(dice.below(3), scope, 1) + (call == null ? "" : call)));
        }
        return text + "}\n}";
    }

    private static String guarded(String code) {
        return "try {\n" + code + "\n} catch (Throwable thrown) {\ntrace(thrown);\n}\n";
    }

    private String declaration(Type type) {
        boolean isNoisy = dice.percent(noisy);
        String modifiers = (type.isPublic ? "public " : "") + (type.outer == null ? "" : "static ");
        if (type.kind == Kind.ENUM) return modifiers + enumeration(type, isNoisy);
        boolean isClass = type.kind == Kind.CLASS;
        StringBuilder text = new StringBuilder(modifiers
            + (!isClass ? "interface " : type.isAbstract ? "abstract class " : "class "));
        text.append(type.simpleName + (type.superclass == null ? "" : " extends " + type.superclass));
        String interfaces = type.interfaces.stream().map(Type::toString).collect(Collectors.joining(", "));
        text.append((interfaces.isEmpty() ? "" : (isClass ? " implements " : " extends ") + interfaces) + " {\n");

        List<String> parts = new ArrayList<>();
        for (Member each : type.members.values()) {
            parts.add(each.selector().isField() ? field(each, isNoisy) : method(each));
        }
        for (List<Type> each : type.constructors) parts.add(constructor(type, each));
        if (isClass && isNoisy) {
            String code = "show(\"" + type + "\");\n" + statements.several(dice.below(3), new Scope(type, 3, false), 1);
            parts.add(dice.below(parts.size() + 1), "static {\n" + (dice.percent(92) ? guarded(code) : code) + "}");
        }
        for (Type nested : hierarchy.types(each -> each.outer == type)) parts.add(declaration(nested));
        return text + String.join("\n", parts) + "\n}";
    }

    private String enumeration(Type type, boolean isNoisy) {
        boolean hasField = dice.percent(50), hasBodies = dice.percent(25);
        List<String> constants = new ArrayList<>();
        for (int i = 0; i < type.enumConstants; i++) {
            String body = hasBodies && dice.percent(60) ? " {\npublic int weight() {\nreturn 12 / opaque("
                + dice.below(6) + ");\n}\n}" : "";
            constants.add("A" + i + (hasField ? "(" + dice.below(9) + ")" : "") + body);
        }
        return "enum " + type.simpleName + " {\n" + String.join(",\n", constants) + ";\n"
            + (hasField ? "final int weight;\n" + type.simpleName + "(int weight) { this.weight = weight; }\n" : "")
            + "public int weight() {\nreturn "
                + (hasField ? "weight" : dice.oneOf("3", "ordinal() * 2", "this == A0 ? 1 : 5")) + ";\n}\n"
            + (dice.percent(15) ? "public String toString() {\nreturn \"<\" + name();\n}\n" : "")
            + (isNoisy ? "static { show(\"" + type + "\"); }\n" : "") + "}";
    }

    private static String head(Member member) {
        boolean isDefault = member.holder().kind == Kind.INTERFACE && !member.isAbstract();
        String role = switch (member.role()) {
            case FINAL, BLANK_FINAL -> "final ";
            case ABSTRACT -> "abstract ";
            case SYNCHRONIZED -> "synchronized ";
            default -> "";
        };
        return member.access().keyword + (member.selector().isStatic() ? "static " : isDefault ? "default " : "") + role
            + member.type() + " " + member.selector().name();
    }

    private String field(Member field, boolean isNoisy) {
        Type holder = field.holder();
        boolean isStatic = field.selector().isStatic();
        boolean isBlank = field.role() == Role.UNWRITTEN || field.role() == Role.BLANK_FINAL;
        if (isBlank || field.role() != Role.FINAL && dice.percent(25)) return head(field) + ";";
        if (holder.kind == Kind.INTERFACE && isNoisy) return head(field) + " = note(\"" + holder + "\", 5);";
        Scope scope = new Scope(holder, isStatic ? 1 : holder.level, !isStatic);
        boolean isSimple = field.role() != Role.CONSTANT && dice.percent(isStatic && !isNoisy ? 95 : 70);
        return head(field) + " = "
            + (isSimple ? expressions.of(field.type(), scope, 0) : statements.valueOf(field, scope)) + ";";
    }

    private String constructor(Type type, List<Type> parameters) {
        Scope scope = new Scope(type, type.level, false);
        StringBuilder text =
            new StringBuilder("public " + type.simpleName + expressions.declare(parameters, scope) + " {\n");
        scope.allowsClosures = false;
        boolean delegates = !parameters.isEmpty() && dice.percent(20);
        if (delegates) {
            text.append("this();\n");
        } else if (type.superclass != null) {
            text.append("super" + expressions.arguments(dice.pick(type.superclass.constructors), scope, dice.below(2))
                + ";\n");
        }
        scope.allowsClosures = scope.hasThis = true;
        for (Member each : type.members.values()) {
            boolean isSet = each.role() == Role.BLANK_FINAL ? !delegates : each.isAssignable() && dice.percent(60);
            if (isSet && !each.selector().isStatic()) {
                text.append("this." + each.selector().name() + " = " + statements.valueOf(each, scope) + ";\n");
            }
        }
        return text + statements.several(dice.oneOf(0, 0, 0, 1, 2), scope, 1) + "}";
    }

    private String method(Member method) {
        Selector selector = method.selector();
        Scope scope = new Scope(method.holder(), selector.level(), !selector.isStatic());
        scope.result = method.type();
        String head = head(method) + expressions.declare(selector.parameters(), scope);
        if (method.isAbstract()) return head + ";";
        StringBuilder text = new StringBuilder(head + " {\n");
        if (dice.percent(35)) text.append("show(\"" + method.holder() + "." + selector.name() + "\");\n");
        String above = selector.isStatic() ? null : superQualifier(method);
        if (above != null && dice.percent(45)) {
            text.append(above + "." + selector.name() + expressions.arguments(selector.parameters(), scope, 0) + ";\n");
        }
        text.append(statements.several(dice.oneOf(0, 0, 1, 2, 3, 5), scope, 2));
        return text + (method.type() == Type.VOID ? "" : "return " + statements.value(method.type(), scope) + ";\n")
            + "}";
    }

    /** How the method may call one that it overrides, or null. */
    private static String superQualifier(Member method) {
        Type holder = method.holder();
        Member above = holder.superclass == null ? null : holder.superclass.lookUp(method.selector(), holder, true);
        if (above != null && !above.isAbstract()) return "super";
        for (Type direct : holder.interfaces) {
            Member inherited = direct.members.get(method.selector());
            boolean isRedundant = holder.ancestry().stream().anyMatch(each -> each != holder && each != direct
                && each.isSubtypeOf(direct));
            if (inherited != null && !inherited.isAbstract() && !isRedundant) return direct + ".super";
        }
        return null;
    }
}
