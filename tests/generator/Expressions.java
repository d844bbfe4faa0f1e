package generator;

import generator.Member.Role;
import generator.Scope.Variable;
import generator.Type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Writes expressions. Each has exactly the type asked for, so that overloads resolve as intended. */
final class Expressions {
    /** A member, and the type through which it is named. */
    record Use(Type through, Member member, boolean isOnThis) {}

    private final Dice dice;
    private final Hierarchy hierarchy;
    private final int nulls, constants;
    private int names;

    Expressions(Dice dice, Hierarchy hierarchy) {
        this.dice = dice;
        this.hierarchy = hierarchy;
        nulls = dice.oneOf(0, 2, 6);
        constants = dice.oneOf(10, 30, 60);
    }

    String freshName() {
        return "v" + names++;
    }

    /** Adds the parameters to the scope, and returns their declaration. */
    String declare(List<Type> parameters, Scope scope) {
        List<String> parts = new ArrayList<>();
        for (Type type : parameters) {
            Variable variable = new Variable(freshName(), type, false);
            scope.variables.add(variable);
            parts.add(type + " " + variable.name());
        }
        return "(" + String.join(", ", parts) + ")";
    }

    String arguments(List<Type> parameters, Scope scope, int depth) {
        return parameters.stream().map(type -> of(type, scope, depth)).collect(Collectors.joining(", ", "(", ")"));
    }

    String of(Type type, Scope scope, int depth) {
        String found = switch (depth <= 0 ? dice.below(2) : dice.below(10)) {
            case 0, 1 -> variable(type, scope);
            case 2, 3 -> call(each -> each.isSubtypeOf(type), scope, depth - 1);
            case 4, 5 -> field(member -> member.type().isSubtypeOf(type) && isWorthReading(member), scope, depth - 1);
            case 6 -> "(" + of(Type.BOOLEAN, scope, depth - 1) + "\n? " + of(type, scope, depth - 1) + "\n: "
                + of(type, scope, depth - 1) + ")";
            default -> operation(type, scope, depth - 1);
        };
        if (found == null) found = leaf(type, scope, depth - 1);
        return type.isObject() ? "((" + type + ") " + found + ")" : found;
    }

    /** Null ends a run early, so fields that hold it are seldom read. */
    private boolean isWorthReading(Member field) {
        return field.role() != Role.UNREAD && (!field.isAssignable() && field.role() != Role.UNWRITTEN
            || field.type().kind == Kind.BUILT_IN || dice.percent(40));
    }

    String constant(Type type) {
        if (type.kind == Kind.ENUM) return type + ".A0";
        if (type == Type.INT || type == Type.LONG) return type == Type.INT ? "7" : "7L";
        return type == Type.BOOLEAN ? "true" : type == Type.STRING ? "\"seven\"" : "null";
    }

    private String variable(Type type, Scope scope) {
        if (scope.hasThis && scope.place.isSubtypeOf(type) && dice.percent(40)) return "this";
        Variable variable = dice.pick(scope.variables.stream().filter(each -> each.type().isSubtypeOf(type)).toList());
        return variable == null || dice.percent(15) ? null : variable.name();
    }

    private String leaf(Type type, Scope scope, int depth) {
        if (type.isObject()) return dice.percent(nulls) ? "null" : instance(type, scope, depth);
        if (dice.percent(constants)) return constant(type);
        if (type.kind == Kind.ENUM) {
            return dice.percent(nulls) ? "((" + type + ") null)" : type + ".A" + dice.below(type.enumConstants);
        }
        if (type == Type.STRING) return dice.percent(nulls) ? "((String) null)" : "\"s" + dice.below(3) + "\"";
        String number = dice.percent(30) ? "opaque(" + dice.below(4) + ")" : "" + dice.below(4);
        if (type == Type.BOOLEAN) return "(" + number + " > 1)";
        return type == Type.LONG ? "(1L << 31 + " + number + ")" : number;
    }

    private String instance(Type type, Scope scope, int depth) {
        Type made = dice.pick(hierarchy.types(each -> each.kind == Kind.CLASS && !each.isAbstract
            && each.level < scope.level && each.isSubtypeOf(type) && each.isVisibleFrom(scope.place)));
        boolean canClose = type.function() != null && scope.allowsClosures && depth > -3;
        if (canClose && (made == null || dice.percent(40))) return closure(type, scope, depth);
        if (made == null) return "null";
        return "new " + made + arguments(depth < -1 ? List.of() : dice.pick(made.constructors), scope, depth);
    }

    private String closure(Type type, Scope scope, int depth) {
        Selector function = type.function();
        Use target = dice.pick(uses(scope, member -> function.parameters().equals(member.selector().parameters())
            && member.type() == function.type() && member.selector().level() < function.level()));
        if (target != null && dice.percent(60)) {
            return "(" + qualifier(target, scope, depth) + "::" + target.member().selector().name() + ")";
        }
        boolean isLambda = dice.percent(60);
        Scope inner = scope.closure(function, isLambda);
        String parameters = declare(function.parameters(), inner);
        String body = function.type() == Type.VOID ? "show(" + of(Type.INT, inner, depth) + ");"
            : "return " + of(function.type(), inner, depth) + ";";
        if (isLambda) return "(" + parameters + " -> {\n" + body + "\n})";
        return "new " + type + "() {\npublic " + function.type() + " " + function.name() + parameters + " {\n" + body
            + "\n}\n}";
    }

    private String operation(Type type, Scope scope, int depth) {
        Type anEnum = dice.pick(hierarchy.types(each -> each.kind == Kind.ENUM));
        Type tested = dice.pick(hierarchy.types(each -> each.isTested && each.isObject()
            && each.isVisibleFrom(scope.place)));
        Type object = dice.pick(hierarchy.types(each -> each.isObject() && each.isVisibleFrom(scope.place)));
        String template;
        if (type == Type.INT) {
            template = dice.oneOf("(#I + #I)", "(#I * 31 ^ #I)", "(#I - #I)", "(60 / (#I + 1))", "((int) (#L >> 30))",
                "#S.length()", "#E.ordinal()", "#E.weight()", "#E.compareTo(#E)", "((byte) #I + 0)",
                "(switch (#E) { case A0 -> #I; default -> #I; })");
        } else if (type == Type.LONG) {
            template = dice.oneOf("(#L + #I)", "(#L * #L)", "((long) #I)");
        } else if (type == Type.BOOLEAN) {
            template = dice.oneOf("(#I < #I)", "(#L == #L)", "(#B && #B)", "(!#B)", "(#O == null)", "(#E == #E)",
                "(#E != null)", "#S.equals(#S)", "(#O == #O)",
                tested == null ? "(#B ^ #B)" : "((Object) #O instanceof " + tested + ")");
        } else if (type == Type.STRING) {
            template = dice.oneOf("(\"i\" + #I)", "(\"e\" + #E + #B)", "#E.name()", "#E.toString()",
                "String.valueOf(#L)", "new StringBuilder(\"b\").append(#I).append('c').append(#B).toString()");
        } else if (type.kind == Kind.ENUM) {
            template = type + ".values()[(#I & 255) % " + type.enumConstants + "]";
        } else if (tested != null && tested.isSubtypeOf(type) && dice.percent(40)) {
            template = "(" + tested + ") #T";
        } else {
            template = dice.oneOf("opaque(#T)", "(new " + type + "[] {#T, #T})[#I & 1]", null);
        }
        if (template == null || object == null) return null;
        List<Type> holes = List.of(Type.INT, Type.LONG, Type.BOOLEAN, Type.STRING, anEnum, object, type);
        String[] parts = template.split("#");
        for (int i = 1; i < parts.length; i++) {
            parts[i] = of(holes.get("ILBSEOT".indexOf(parts[i].charAt(0))), scope, depth) + parts[i].substring(1);
        }
        return String.join("", parts);
    }

    /** Returns null if no method with such a result can be called. */
    String call(Predicate<Type> result, Scope scope, int depth) {
        if (scope.calls[0] <= 0) return null;
        Use use = dice.pick(uses(scope,
            member -> !member.selector().isField() && member.selector().level() < scope.level
                && result.test(member.type())));
        if (use == null) return null;
        scope.calls[0]--;
        Selector method = use.member().selector();
        return qualifier(use, scope, depth) + "\n." + method.name() + arguments(method.parameters(), scope, depth);
    }

    private String field(Predicate<Member> test, Scope scope, int depth) {
        Use use = dice.pick(uses(scope, member -> member.selector().isField() && test.test(member)));
        if (use == null) return null;
        // Behind a cast, javac lets a final field be read before it is set.
        boolean needsCast = use.isOnThis() && use.member().role() == Role.BLANK_FINAL;
        return (needsCast ? "((" + scope.place + ") this)" : qualifier(use, scope, depth)) + "."
            + use.member().selector().name();
    }

    String qualifier(Use use, Scope scope, int depth) {
        return use.member().selector().isStatic() ? use.through().toString() : use.isOnThis() ? "this"
            : of(use.through(), scope, depth);
    }

    /** Members of the class itself are listed three times, since real code prefers them. */
    List<Use> uses(Scope scope, Predicate<Member> test) {
        List<Use> found = new ArrayList<>();
        for (Type through : hierarchy.types(each -> each.isVisibleFrom(scope.place))) {
            boolean hasInstances = dice.percent(nulls) || through.function() != null || hierarchy.types.stream()
                .anyMatch(each -> !each.isAbstract && each.level < scope.level && each.isSubtypeOf(through)
                    && each.isVisibleFrom(scope.place));
            for (Selector selector : through.selectors()) {
                boolean isOnThis = through == scope.place && (scope.hasThis || selector.isStatic());
                Member member = through.lookUp(selector, scope.place, isOnThis);
                if (member == null || !(isOnThis || hasInstances || selector.isStatic()) || !test.test(member)) {
                    continue;
                }
                for (int i = isOnThis ? 3 : 1; i > 0; i--) found.add(new Use(through, member, isOnThis));
            }
        }
        return found;
    }
}
