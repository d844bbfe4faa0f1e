import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Virtual and interface calls: a tree-walking interpreter and a visitor, on generated programs. */
public class Interpreter {
    interface Value {
        long asLong();

        default boolean isTrue() {
            return asLong() != 0;
        }
    }

    record Int(long asLong) implements Value {}

    enum Bool implements Value {
        FALSE, TRUE;

        public long asLong() {
            return ordinal();
        }
    }

    enum Operator {
        ADD { Value apply(long a, long b) { return new Int(a + b); } },
        SUBTRACT { Value apply(long a, long b) { return new Int(a - b); } },
        MULTIPLY { Value apply(long a, long b) { return new Int(a * b % 1_000_003); } },
        XOR { Value apply(long a, long b) { return new Int(a ^ b); } },
        LESS { Value apply(long a, long b) { return a < b ? Bool.TRUE : Bool.FALSE; } };

        abstract Value apply(long a, long b);
    }

    static class Scope {
        private final Value[] slots = new Value[4];
        private final Scope parent;

        Scope(Scope parent) {
            this.parent = parent;
        }

        Value get(int slot) {
            Value value = slots[slot];
            return value != null ? value : parent != null ? parent.get(slot) : new Int(slot);
        }

        void set(int slot, Value value) {
            slots[slot] = value;
        }
    }

    interface Visitor {
        void visit(Expression expression);
    }

    abstract static class Expression {
        abstract Value evaluate(Scope scope);

        List<Expression> children() {
            return List.of();
        }

        void accept(Visitor visitor) {
            visitor.visit(this);
            for (Expression child : children()) child.accept(visitor);
        }
    }

    static class Literal extends Expression {
        final Value value;

        Literal(Value value) { this.value = value; }

        Value evaluate(Scope scope) { return value; }
    }

    static class Variable extends Expression {
        final int slot;

        Variable(int slot) { this.slot = slot; }

        Value evaluate(Scope scope) { return scope.get(slot); }
    }

    static class Binary extends Expression {
        final Operator operator;
        final Expression left, right;

        Binary(Operator operator, Expression left, Expression right) {
            this.operator = operator;
            this.left = left;
            this.right = right;
        }

        Value evaluate(Scope scope) { return operator.apply(left.evaluate(scope).asLong(), right.evaluate(scope).asLong()); }

        List<Expression> children() { return List.of(left, right); }
    }

    static class Conditional extends Expression {
        final Expression test, yes, no;

        Conditional(Expression test, Expression yes, Expression no) {
            this.test = test;
            this.yes = yes;
            this.no = no;
        }

        Value evaluate(Scope scope) { return (test.evaluate(scope).isTrue() ? yes : no).evaluate(scope); }

        List<Expression> children() { return List.of(test, yes, no); }
    }

    static class Repeat extends Expression {
        final int slot, times;
        final List<Expression> body;

        Repeat(int slot, int times, List<Expression> body) {
            this.slot = slot;
            this.times = times;
            this.body = body;
        }

        Value evaluate(Scope scope) {
            Scope inner = new Scope(scope);
            for (int i = 0; i < times; i++) {
                for (Expression step : body) inner.set(slot, step.evaluate(inner));
            }
            return inner.get(slot);
        }

        List<Expression> children() { return body; }
    }

    static Expression generate(Random random, int depth) {
        int kind = depth == 0 ? random.nextInt(2) : 1 + random.nextInt(9);
        return switch (kind) {
            case 0 -> new Literal(new Int(random.nextInt(1000)));
            case 1 -> new Variable(random.nextInt(4));
            case 2, 3 -> new Conditional(
                    new Binary(Operator.LESS, generate(random, 0), generate(random, depth - 1)),
                    generate(random, depth - 1), generate(random, depth - 1));
            case 4 -> {
                List<Expression> body = new ArrayList<>();
                for (int i = random.nextInt(2); i >= 0; i--) body.add(generate(random, depth - 1));
                yield new Repeat(random.nextInt(4), 2 + random.nextInt(4), body);
            }
            default -> new Binary(Operator.values()[random.nextInt(4)], generate(random, depth - 1), generate(random, depth - 1));
        };
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        int[] counts = new int[2];
        for (int round = 0; round < size; round++) {
            Expression program = generate(random, 6);
            for (int i = 0; i < 200; i++) {
                Scope globals = new Scope(null);
                globals.set(0, new Int(i));
                globals.set(1, new Int(round));
                checksum = checksum * 31 + program.evaluate(globals).asLong();
                if (i % 20 == 0) {
                    program.accept(node -> counts[0] += node instanceof Variable variable ? variable.slot : 0);
                    program.accept(node -> counts[1] += node instanceof Binary ? 1 : 0);
                }
            }
        }
        System.out.println(checksum + " " + counts[0] + " " + counts[1]);
    }
}
