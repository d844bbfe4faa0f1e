package generator;

import java.util.List;

/**
 * The name and type of a field or method, which several classes may declare. A field has no list of parameters.
 * A method calls only methods and constructors of lower levels, so every program ends.
 */
record Selector(String name, boolean isStatic, Type type, List<Type> parameters, int level) {
    boolean isField() {
        return parameters == null;
    }
}
