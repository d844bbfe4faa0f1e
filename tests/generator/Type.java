package generator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A type of the generated program, and as much of Java's rules of membership and access as keeps it legal. */
final class Type {
    enum Kind { BUILT_IN, CLASS, INTERFACE, ENUM }

    static final Type VOID = new Type("void"), INT = new Type("int"), LONG = new Type("long"),
        BOOLEAN = new Type("boolean"), STRING = new Type("String");

    final Kind kind;
    final String packageName, simpleName;
    final Type outer;
    final List<Type> interfaces = new ArrayList<>();
    final Map<Selector, Member> members = new LinkedHashMap<>();
    /** The parameters of each constructor. The first has none. */
    final List<List<Type>> constructors = new ArrayList<>();
    Type superclass;
    boolean isPublic = true, isAbstract;
    /** Whether the program may cast to it and test for it, which stands in the way of merging. */
    boolean isTested;
    /** The level of its constructors. See {@link Selector}. */
    int level;
    int enumConstants;

    Type(Kind kind, String packageName, Type outer, String simpleName) {
        this.kind = kind;
        this.packageName = outer == null ? packageName : outer.packageName;
        this.outer = outer;
        this.simpleName = simpleName;
    }

    private Type(String name) {
        this(Kind.BUILT_IN, "", null, name);
    }

    @Override
    public String toString() {
        if (outer != null) return outer + "." + simpleName;
        return packageName.isEmpty() ? simpleName : packageName + "." + simpleName;
    }

    boolean isObject() {
        return kind == Kind.CLASS || kind == Kind.INTERFACE;
    }

    Type top() {
        return outer == null ? this : outer.top();
    }

    boolean isVisibleFrom(Type place) {
        return packageName.equals(place.packageName) || isPublic && (outer == null || outer.isVisibleFrom(place));
    }

    /** Itself, then its superclasses. */
    List<Type> chain() {
        List<Type> chain = new ArrayList<>();
        for (Type each = this; each != null; each = each.superclass) chain.add(each);
        return chain;
    }

    Set<Type> ancestry() {
        Set<Type> found = new LinkedHashSet<>(chain());
        for (Type each : chain()) for (Type direct : each.interfaces) found.addAll(direct.ancestry());
        return found;
    }

    boolean isSubtypeOf(Type other) {
        return ancestry().contains(other);
    }

    Set<Selector> selectors() {
        Set<Selector> found = new LinkedHashSet<>();
        for (Type each : ancestry()) found.addAll(each.members.keySet());
        return found;
    }

    /** The declaration in this type or the nearest superclass, whether or not it is inherited. */
    Member nearest(Selector selector) {
        for (Type each : chain()) if (each.members.containsKey(selector)) return each.members.get(selector);
        return null;
    }

    /** The maximally specific declarations of an instance method in its interfaces. */
    List<Member> inInterfaces(Selector selector) {
        if (selector.isStatic()) return List.of();
        List<Type> holders = ancestry().stream()
            .filter(each -> each.kind == Kind.INTERFACE && each.members.containsKey(selector)).toList();
        return holders.stream()
            .filter(each -> holders.stream().noneMatch(below -> below != each && below.isSubtypeOf(each)))
            .map(each -> each.members.get(selector)).toList();
    }

    /** The member that code in `place` finds through this type, or null. Protected ones need `this` or `super`. */
    Member lookUp(Selector selector, Type place, boolean isOnThis) {
        Member member = nearest(selector);
        if (member == null) return inInterfaces(selector).stream().findFirst().orElse(null);
        List<Type> path = chain().subList(0, chain().indexOf(member.holder()) + 1);
        boolean inPackage = path.stream().allMatch(each -> each.packageName.equals(place.packageName));
        boolean isAllowed = switch (member.access()) {
            case PUBLIC -> true;
            case PROTECTED -> inPackage || isOnThis;
            case PACKAGE -> inPackage;
            case PRIVATE -> member.holder() == this && top() == place.top();
        };
        return isAllowed ? member : null;
    }

    /** The method that a lambda implements, or null if this is no functional interface. */
    Selector function() {
        if (kind != Kind.INTERFACE) return null;
        List<Selector> open =
            selectors().stream().filter(each -> inInterfaces(each).stream().anyMatch(Member::isAbstract)).toList();
        return open.size() == 1 ? open.get(0) : null;
    }
}
