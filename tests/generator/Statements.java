package generator;

import generator.Expressions.Use;
import generator.Member.Role;
import generator.Scope.Variable;
import generator.Type.Kind;

/** Writes statements. Each can complete normally, so none is unreachable. */
final class Statements {
    private static final int DEPTH = 2;

    private final Dice dice;
    private final Hierarchy hierarchy;
    private final Expressions expressions;

    Statements(Dice dice, Hierarchy hierarchy, Expressions expressions) {
        this.dice = dice;
        this.hierarchy = hierarchy;
        this.expressions = expressions;
    }

    String value(Type type, Scope scope) {
        return expressions.of(type, scope, dice.below(DEPTH + 1));
    }

    String several(int count, Scope scope, int nesting) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            String statement = nesting > 0 && dice.percent(30) ? compound(scope, nesting - 1) : simple(scope);
            if (statement != null) text.append(statement).append('\n');
        }
        return text.toString();
    }

    String block(Scope scope, int nesting) {
        return "{\n" + several(1 + dice.below(2), scope.block(), nesting) + "}";
    }

    /** A call whose result is shown, or else dropped. */
    String call(Scope scope) {
        boolean isShown = dice.percent(60);
        String call = expressions.call(type -> !isShown || type.kind == Kind.BUILT_IN && type != Type.VOID, scope, 1);
        return call == null ? null : isShown ? "show(" + call + ");" : call + ";";
    }

    private String simple(Scope scope) {
        return switch (dice.below(12)) {
            case 0, 1, 2 -> "show("
                + value(dice.oneOf(Type.INT, Type.INT, Type.LONG, Type.BOOLEAN, Type.STRING), scope) + ");";
            case 3, 4, 5 -> call(scope);
            case 6, 7 -> store(scope);
            case 8, 9 -> {
                Variable variable = new Variable(expressions.freshName(), hierarchy.anyType(), dice.percent(50));
                String text = variable.type() + " " + variable.name() + " = " + value(variable.type(), scope) + ";";
                scope.variables.add(variable);
                yield text;
            }
            case 10 -> {
                Variable variable = dice.pick(scope.variables.stream().filter(Variable::isAssignable).toList());
                yield variable == null ? null : variable.name() + " = " + value(variable.type(), scope) + ";";
            }
            default -> scope.result == null ? null : "if (" + value(Type.BOOLEAN, scope) + ") " + exit(scope);
        };
    }

    private String exit(Scope scope) {
        if (dice.percent(30)) return "throw new " + dice.pick(World.EXCEPTIONS) + "();";
        return scope.result == Type.VOID ? "return;" : "return " + value(scope.result, scope) + ";";
    }

    private String store(Scope scope) {
        Use use = dice.pick(expressions.uses(scope, Member::isAssignable));
        if (use == null) return null;
        Member field = use.member();
        return expressions.qualifier(use, scope, 1) + "." + field.selector().name() + " = " + valueOf(field, scope)
            + ";";
    }

    String valueOf(Member field, Scope scope) {
        return field.role() == Role.CONSTANT || field.role() == Role.BLANK_FINAL && dice.percent(60)
            ? expressions.constant(field.type()) : value(field.type(), scope);
    }

    private String compound(Scope scope, int nesting) {
        String name = expressions.freshName();
        return switch (dice.below(8)) {
            case 0, 1 -> "if (" + value(Type.BOOLEAN, scope) + ") " + block(scope, nesting) + " else "
                + block(scope, nesting);
            case 2 -> "for (int $ = 0; $ < opaque(2); $++) ".replace("$", name) + block(scope, nesting);
            case 3, 4 -> "try " + block(scope, nesting) + " catch (" + caught() + " " + name + ") {\n"
                + "trace(" + name + ");\n" + block(scope, 0) + "\n}";
            case 5 -> dice.percent(70) ? "try " + block(scope, nesting) + " finally " + block(scope, 0)
                : "synchronized (" + (scope.hasThis ? "this" : "\"lock\"") + ") " + block(scope, nesting);
            default -> {
                Type type = dice.pick(hierarchy.types(each -> each.kind == Kind.ENUM));
                StringBuilder text = new StringBuilder("switch (" + value(type, scope) + ") {\n");
                for (int i = type.enumConstants - 1; i >= 0; i--) {
                    if (dice.percent(60)) {
                        text.append("case A" + i + ": " + block(scope, 0) + dice.oneOf(" break;\n", " break;\n", "\n"));
                    }
                }
                yield text + "default: " + block(scope, 0) + "\n}";
            }
        };
    }

    private String caught() {
        return dice.percent(40) ? dice.pick(World.EXCEPTIONS)
            : dice.oneOf("RuntimeException", "Throwable", "NullPointerException | ArithmeticException");
    }
}
