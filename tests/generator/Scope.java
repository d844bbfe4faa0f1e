package generator;

import java.util.ArrayList;
import java.util.List;

/** What code at one point may use. */
final class Scope {
    /** A lambda may capture a variable that is not assignable. */
    record Variable(String name, Type type, boolean isAssignable) {}

    final Type place;
    final List<Variable> variables = new ArrayList<>();
    /** Calls must be to lower levels. */
    int level;
    boolean hasThis;
    /** javac miscompiles some closures in the arguments of `super(...)`. */
    boolean allowsClosures = true;
    /** Null where `return` is illegal. */
    Type result;
    /** The calls that the body may still make, which bounds the program's running time. Nested scopes share it. */
    int[] calls = {4};

    Scope(Type place, int level, boolean hasThis) {
        this.place = place;
        this.level = level;
        this.hasThis = hasThis;
    }

    Scope block() {
        Scope inner = new Scope(place, level, hasThis);
        inner.variables.addAll(variables);
        inner.allowsClosures = allowsClosures;
        inner.result = result;
        inner.calls = calls;
        return inner;
    }

    Scope closure(Selector function, boolean keepsThis) {
        Scope inner = new Scope(place, function.level(), hasThis && keepsThis);
        variables.stream().filter(each -> !each.isAssignable()).forEach(inner.variables::add);
        inner.result = function.type();
        return inner;
    }
}
