package generator;

import generator.Member.Role;
import generator.Type.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Chooses the types of a program and their members. A few names serve for all, so they override, hide and overload. */
final class Hierarchy {
    static final int LEVELS = 5;

    final List<Type> types = new ArrayList<>();
    private final List<Selector> selectors = new ArrayList<>();
    private final Dice dice;

    Hierarchy(Dice dice) {
        this.dice = dice;
        int tested = dice.oneOf(0, 15, 60), subclasses = dice.oneOf(30, 60, 80);
        for (int i = 1 + dice.below(3); i > 0; i--) add(Kind.ENUM).enumConstants = 1 + dice.below(4);
        for (int i = 1 + dice.below(5); i > 0; i--) addInterfaces(add(Kind.INTERFACE));
        for (int i = 5 + dice.below(12); i > 0; i--) addClass(subclasses);
        for (Type each : types) each.isTested = dice.percent(tested);
        addSelectors();
        for (Type each : types) if (each.isObject()) addMembers(each);
    }

    List<Type> types(Predicate<Type> test) {
        return types.stream().filter(test).toList();
    }

    /** A type that any package can name. */
    Type anyType() {
        if (dice.percent(55)) return dice.oneOf(Type.INT, Type.INT, Type.INT, Type.LONG, Type.BOOLEAN, Type.STRING);
        return dice.pick(types(each -> each.isVisibleFrom(Type.VOID)));
    }

    private Type add(Kind kind) {
        Type outer = dice.percent(30) ? dice.pick(types(each -> each.kind == Kind.CLASS && each.outer == null)) : null;
        Type type = new Type(kind, "p" + dice.below(3), outer, kind.name().charAt(0) + "" + types.size());
        type.isPublic = kind == Kind.ENUM || dice.percent(75);
        type.isAbstract = kind == Kind.INTERFACE;
        types.add(type);
        return type;
    }

    private Type supertypeFor(Type type, Kind kind) {
        return dice.pick(types(each -> each != type && each.kind == kind && each.isVisibleFrom(type)));
    }

    private void addInterfaces(Type type) {
        for (int i = dice.oneOf(0, 0, 1, 1, 2); i > 0; i--) {
            Type direct = supertypeFor(type, Kind.INTERFACE);
            if (direct != null && !type.interfaces.contains(direct)) type.interfaces.add(direct);
        }
    }

    private void addClass(int subclasses) {
        Type type = add(Kind.CLASS);
        if (dice.percent(subclasses)) type.superclass = supertypeFor(type, Kind.CLASS);
        type.isAbstract = dice.percent(25);
        type.level = Math.max(dice.oneOf(0, 0, 0, 0, 1, 2), type.superclass == null ? 0 : type.superclass.level);
        addInterfaces(type);
    }

    private List<Type> parameters(int least) {
        List<Type> parameters = new ArrayList<>();
        for (int i = least + dice.below(3); i > 0; i--) parameters.add(anyType());
        return parameters;
    }

    private void addSelectors() {
        Set<String> taken = new HashSet<>();
        for (int i = 14 + dice.below(14); i > 0; i--) {
            // Equal signatures make method references possible.
            Selector model = dice.percent(25) ? dice.pick(selectors) : null;
            Type type = model != null ? model.type() : dice.percent(25) ? Type.VOID : anyType();
            List<Type> parameters = model != null ? model.parameters() : parameters(0);
            int level = 1 + dice.below(LEVELS - 1);
            Selector method = new Selector("m" + dice.below(8), dice.percent(35), type, parameters, level);
            if (taken.add(method.name() + parameters)) selectors.add(method);
        }
        for (int i = 0; i < 12; i++) selectors.add(new Selector("f" + i, dice.percent(40), anyType(), null, 0));
    }

    private void addMembers(Type type) {
        boolean isClass = type.kind == Kind.CLASS;
        if (isClass) type.constructors.add(List.of());
        if (isClass && dice.percent(70)) type.constructors.add(parameters(1));
        for (Selector each : type.selectors()) if (dice.percent(each.isField() ? 8 : 30)) declare(type, each, true);
        for (int i = isClass ? 2 + dice.below(7) : 1 + dice.below(2); i > 0; i--) {
            declare(type, dice.pick(selectors), true);
        }
        if (!isClass && dice.percent(40)) {
            Selector constant = new Selector("k" + type.simpleName, true, Type.INT, null, 0);
            type.members.put(constant, new Member(type, constant, Type.INT, Access.PUBLIC, Role.FINAL));
        }
        for (Selector each : type.selectors()) if (lacks(type, each)) declare(type, each, false);
    }

    private static boolean lacks(Type type, Selector selector) {
        Member member = type.nearest(selector);
        List<Member> inherited = type.inInterfaces(selector);
        if (member != null) {
            return member.isAbstract() && !type.isAbstract || member.access() != Access.PUBLIC && !inherited.isEmpty();
        }
        return inherited.size() > 1 || !inherited.isEmpty() && inherited.get(0).isAbstract() && !type.isAbstract;
    }

    private void declare(Type type, Selector selector, boolean mayBeAbstract) {
        boolean isInterface = type.kind == Kind.INTERFACE;
        Member above = type.nearest(selector);
        if (type.members.containsKey(selector)) return;
        if (selector.isField() && (isInterface || selector.name().startsWith("k"))) return;
        if (above != null && above.role() == Role.FINAL && !selector.isField()) return;

        Access access = isInterface || !type.inInterfaces(selector).isEmpty() ? Access.PUBLIC
            : dice.oneOf(Access.PRIVATE, Access.PACKAGE, Access.PACKAGE, Access.PROTECTED, Access.PUBLIC,
                Access.PUBLIC);
        Type result = above == null ? selector.type() : above.type();
        Role role = dice.oneOf(Role.PLAIN, Role.PLAIN, Role.FINAL, Role.FINAL, Role.UNREAD, Role.UNWRITTEN,
            Role.CONSTANT);
        if (selector.isField() && !selector.isStatic() && dice.percent(25)) role = Role.BLANK_FINAL;
        if (!selector.isField()) {
            if (above != null && above.access().compareTo(access) > 0) access = above.access();
            boolean canBeAbstract = mayBeAbstract && type.isAbstract && !selector.isStatic()
                && access.compareTo(Access.PACKAGE) > 0;
            if (canBeAbstract && dice.percent(55)) role = Role.ABSTRACT;
            else if (!isInterface && dice.percent(6)) role = Role.SYNCHRONIZED;
            else role = !isInterface && access == Access.PUBLIC && dice.percent(10) ? Role.FINAL : Role.PLAIN;
            if (!isInterface && !selector.isStatic() && result.isObject() && dice.percent(30)) {
                result = subtypeOf(result);
            }
        }
        type.members.put(selector, new Member(type, selector, result, access, role));
    }

    private Type subtypeOf(Type type) {
        return dice.pick(types(each -> each.isSubtypeOf(type) && each.isVisibleFrom(Type.VOID)));
    }
}
