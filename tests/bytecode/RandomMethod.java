package bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Writes the assembler text of one random method, which verifies and ends by construction.
 *
 * <p>Expressions leave one value on the stack and statements none, but a statement may sit inside an expression, so
 * values wait on the stack across branches and loops. Every backward jump spends fuel. Operands come from small
 * pools and are sometimes repeated word for word, so that aliases and redundancies are common.
 */
final class RandomMethod {
    enum Kind {
        INT("i", 1, "", "i2l; mix"),
        LONG("l", 2, "L", "mix"),
        FLOAT("f", 1, "f", "invokestatic java/lang/Float.floatToIntBits (F)I; i2l; mix"),
        DOUBLE("d", 2, "d", "invokestatic java/lang/Double.doubleToLongBits (D)J; mix");

        final String prefix;
        final int size;
        final String suffix;
        /** Moves the value on top of the stack into the checksum. */
        final String mix;

        Kind(String prefix, int size, String suffix, String mix) {
            this.prefix = prefix;
            this.size = size;
            this.suffix = suffix;
            this.mix = mix;
        }

        static Kind of(String descriptor) {
            return values()[Math.max(0, "IJFD".indexOf(descriptor))];
        }

        String literal(String number) {
            return number + suffix;
        }

        String dup() {
            return size == 1 ? "dup" : "dup2";
        }

        String pop() {
            return size == 1 ? "pop" : "pop2";
        }

        /** Copies the top value, of this kind, beneath the given number of stack words. */
        String dupUnder(int words) {
            return dup() + (words == 0 ? "" : "_x" + words);
        }
    }

    private record Local(Kind kind, int slot) {}

    private record Expression(Kind kind, String code) {}

    /** The code that pushes a location's operands, their size in words, and the instructions that use them. */
    private record Place(String operands, int words, String load, String store) {}

    private static final List<String> INTS = List.of("0", "0", "1", "1", "-1", "2", "3", "4", "7", "8", "16", "24",
        "31", "32", "33", "63", "64", "127", "128", "255", "-128", "32768", "65535", "2147483647", "-2147483648");
    private static final List<String> LONGS = List.of("4294967295", "4294967296", "9223372036854775807",
        "-9223372036854775808", "4611686293305294849");
    private static final List<String> REALS =
        List.of("0", "-0.0", "1", "-1", "2", "0.1", "2.5", "16777219", "3e19", "1e-40", "NaN", "Infinity", "-Infinity");
    private static final List<String> RELATIONS = List.of("eq", "ne", "lt", "ge", "gt", "le");
    private static final List<String> CAUGHT = List.of("any", "java/lang/RuntimeException",
        "java/lang/RuntimeException", "java/lang/ArithmeticException", "java/lang/NullPointerException",
        "java/lang/IndexOutOfBoundsException", "java/lang/IllegalStateException");
    private static final int FUEL = 1;
    private static final int FIRST_OBJECT = 2;
    private static final int OBJECTS = 3;
    private static final int FIRST_ARRAY = FIRST_OBJECT + OBJECTS;

    private final Random random;
    private final String self;
    private final List<Local> locals = new ArrayList<>();
    private final List<Expression> repeatable = new ArrayList<>();
    /** Labels that a statement with an empty stack may jump forward to. */
    private final List<String> exits = new ArrayList<>();
    /** The exception table. Inner ranges are finished, and so listed, first. */
    private final StringBuilder handlers = new StringBuilder();
    private final List<String> storedTypes = new ArrayList<>(List.of("I"));
    private int nextSlot;
    private int labels;
    private int lines;

    RandomMethod(Random random, ClassBuilder owner) {
        this.random = random;
        self = "L" + owner.name() + ";";
    }

    static String arrayName(String type) {
        return List.of("int", "long", "float", "double", "byte", "char", "short", "boolean")
            .get(RandomClass.STORED.indexOf(type));
    }

    /** `crowd` is the number of further live values, and `strays` that of the handlers that {@link #overlaid} adds. */
    String body(int statements, int crowd, int strays) {
        storedTypes.add(pick(RandomClass.STORED));
        storedTypes.add(pick(RandomClass.STORED));
        List<String> code = new ArrayList<>(List.of(line(), "invokestatic this.reset ()V; push 12; istore " + FUEL));
        for (int i = 0; i < OBJECTS; i++) {
            code.add("new this; dup; invokespecial this.<init> ()V; dup; dup; putfield this.next " + self);
            code.add("astore " + (FIRST_OBJECT + i));
        }
        nextSlot = FIRST_ARRAY;
        for (String type : storedTypes) {
            code.add("getstatic this.array" + type + " [" + type + "; astore " + nextSlot++);
        }
        locals.add(new Local(Kind.INT, 0));
        for (int i = 0; i < 2 + statements / 2; i++) code.add(declare(anyKind(), 0));
        for (int i = 0; i < crowd; i++) code.add(declareOpaque(anyKind()));
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < statements; i++) parts.add(chance(4) ? statement(3, true) : guarded(3));
        code.add(strays == 0 ? String.join("\n", parts) : overlaid(parts, strays));
        for (Local local : locals) if (!chance(4)) code.add(join(load(local), local.kind.mix));
        code.add(join("aload " + FIRST_OBJECT, line(), "invokevirtual this.digest ()V"));
        code.add(join(value(Kind.INT, 2), "ireturn"));
        return handlers + String.join("\n", code);
    }

    /**
     * Adds handlers whose ranges start and end anywhere, in the middle of expressions too, and so overlap each other and
     * may cover their own code. Each lies between two statements, may be fallen into, and goes on at any statement.
     */
    private String overlaid(List<String> statements, int strays) {
        List<String> starts = new ArrayList<>(), added = new ArrayList<>(), parts = new ArrayList<>();
        for (String statement : statements) {
            starts.add(label());
            parts.add(join(starts.get(starts.size() - 1) + ":", statement));
        }
        String end = label();
        for (int i = 0; i < strays; i++) {
            String handler = label(), after = label();
            String entry = chance(3) ? join(jumpIf(after, 0), line(), "new java/lang/IllegalStateException; dup",
                "invokespecial java/lang/IllegalStateException.<init> ()V") : "goto " + after;
            String exit = chance(4) ? join("dup; caught", spendFuel(handler + "end"), line(), "athrow",
                handler + "end: pop; goto " + end) : join("caught", spendFuel(end), jumpIf(pick(starts), 1));
            parts.add(random.nextInt(parts.size() + 1), join(entry, handler + ":", exit, after + ":"));
            added.add(handler);
        }
        List<String> lines = new ArrayList<>(String.join("\n", parts).lines().toList());
        for (String handler : added) {
            int from = random.nextInt(lines.size()), to = from + random.nextInt(lines.size() - from);
            // The `nop` keeps the range from being empty.
            lines.set(from, join(handler + "from: nop", lines.get(from)));
            lines.set(to, join(lines.get(to), handler + "to:"));
            String entry = "catch " + handler + "from " + handler + "to " + handler + " " + pick(CAUGHT) + "\n";
            handlers.insert(chance(2) ? 0 : handlers.length(), entry);
        }
        return join(String.join("\n", lines), end + ":");
    }

    private String statement(int depth, boolean emptyStack) {
        if (depth <= 0) return simpleStatement(1);
        int inner = depth - 1;
        return switch (random.nextInt(emptyStack ? 16 : 12)) {
            case 0, 1 -> {
                String otherwise = label(), end = label();
                yield join(jumpIf(otherwise, inner), block(inner, emptyStack), "goto " + end, otherwise + ":",
                    chance(2) ? block(inner, emptyStack) : "", end + ":");
            }
            case 2 -> {
                String head = label(), end = label();
                yield join(head + ":", block(inner, emptyStack), spendFuel(end), jumpIf(head, 1), end + ":");
            }
            case 3 -> tangle(inner, emptyStack);
            case 4 -> scoped(anyKind(), () -> block(inner, emptyStack));
            case 12, 13 -> tryCatch(inner);
            case 14 -> {
                String end = label();
                exits.add(end);
                String code = block(inner, true);
                exits.remove(end);
                yield join(code, end + ":");
            }
            case 15 -> {
                if (!exits.isEmpty()) yield jumpIf(pick(exits), 1);
                String skip = label();
                yield join(jumpIf(skip, 1), jumpIf(skip, 0), value(Kind.INT, 1), "ireturn", skip + ":");
            }
            default -> simpleStatement(depth);
        };
    }

    private String simpleStatement(int depth) {
        Local local = pick(locals);
        Kind kind = local.kind;
        return switch (random.nextInt(13)) {
            case 0, 1, 2 -> join(value(kind, depth), store(local));
            case 3, 4, 5 -> {
                String type = pick(storedTypes);
                Place place = place(type, depth - 1);
                yield join(place.operands, value(Kind.of(type), depth - 1), line(), place.store);
            }
            case 6 -> join(value(kind, depth), kind.mix);
            case 7 -> join(value(kind, depth), kind.pop());
            case 8 -> "iinc " + local(Kind.INT).slot + " " + pick(List.of(1, -1, 2, 127, -129, 32767));
            case 9 -> {
                Local second = local(kind), third = local(kind);
                yield join(load(local), load(second), load(third), store(second), store(local), store(third));
            }
            case 10 -> chance(2) ? join(object(depth), "astore " + objectSlot())
                : join(object(0), object(depth), line(), "putfield this.next " + self);
            case 11 -> {
                // Clears a local for the collector's sake, before or after the last use of its object.
                int slot = objectSlot();
                String fresh = join(line(), "new this; dup", line(), "invokespecial this.<init> ()V",
                    "dup; dup; putfield this.next " + self);
                String use = chance(2) ? "pop" : join("dup", line(), "putfield this.next " + self);
                yield join("aload " + slot, "aconst_null; astore " + slot, use, fresh, "astore " + slot);
            }
            default -> {
                String type = pick(storedTypes);
                yield join(array(type), "astore " + (FIRST_ARRAY + storedTypes.indexOf(type)));
            }
        };
    }

    private String block(int depth, boolean emptyStack) {
        String code = statement(depth, emptyStack);
        while (chance(2)) code = join(code, statement(depth - 1, emptyStack));
        return code;
    }

    /** A switch into blocks that fall through or jump among themselves, which makes irreducible loops. */
    private String tangle(int depth, boolean emptyStack) {
        List<String> blocks = new ArrayList<>();
        for (int i = 2 + random.nextInt(3); i > 0; i--) blocks.add(label());
        String end = label();
        String code = join(value(Kind.INT, 1), chance(3) ? "" : "push 3; iand", chance(2)
            ? "tableswitch " + (random.nextInt(3) - 1) + " " + pick(blocks) + " " + String.join(" ", blocks)
            : "lookupswitch " + blocks.get(0) + " -1 " + end + " 1 " + pick(blocks) + " 2 " + pick(blocks));
        for (String block : blocks) {
            code = join(code, block + ":", statement(depth, emptyStack));
            if (chance(2)) code = join(code, spendFuel(end), jumpIf(pick(blocks), 1));
            else if (chance(2)) code = join(code, jumpIf(end, 0));
        }
        return join(code, end + ":");
    }

    private String tryCatch(int depth) {
        String from = label(), to = label(), end = label();
        String code = join(from + ":", block(depth, true), simpleStatement(2), to + ": goto " + end);
        String table = "";
        do {
            String handler = label();
            table += "catch " + from + " " + to + " " + handler + " " + pick(CAUGHT) + "\n";
            code = join(code, handler + ":", chance(4) ? "pop" : "caught", chance(2) ? statement(depth - 1, true) : "");
            code = join(code, chance(5) ? join(spendFuel(end), "goto " + from) : "goto " + end);
        } while (chance(3));
        handlers.append(table);
        return join(code, end + ":");
    }

    /** Catches everything, or few methods would run far. */
    private String guarded(int depth) {
        String from = label(), to = label(), handler = label(), end = label();
        String code = join(from + ":", block(depth, true), simpleStatement(2), to + ": goto " + end);
        handlers.append("catch " + from + " " + to + " " + handler + " any\n");
        return join(code, handler + ": caught", end + ":");
    }

    private String spendFuel(String exhausted) {
        return "iinc " + FUEL + " -1; iload " + FUEL + "; ifle " + exhausted;
    }

    /** Gives the next free slots to a new local for a while. The following scope reuses them for another kind. */
    private String scoped(Kind kind, Supplier<String> inside) {
        int known = repeatable.size();
        String code = join(declare(kind, 1), inside.get());
        repeatable.subList(known, repeatable.size()).clear();
        nextSlot = locals.remove(locals.size() - 1).slot;
        return code;
    }

    private String declare(Kind kind, int depth) {
        return declare(kind, value(kind, depth));
    }

    /** No optimizer can drop this value or compute it later, so it takes a register. */
    private String declareOpaque(Kind kind) {
        return declare(kind, join("aload " + FIRST_OBJECT, "iload 0; push " + nextSlot + "; iadd",
            "dup_x1; putfield this.volatileI I; aload " + FIRST_OBJECT, "getfield this.volatileI I; iadd",
            convert(Kind.INT, kind)));
    }

    private String declare(Kind kind, String initial) {
        Local local = new Local(kind, nextSlot);
        nextSlot += kind.size;
        locals.add(local);
        return join(initial, store(local));
    }

    private String jumpIf(String target, int depth) {
        Kind kind = anyKind();
        String relation = pick(RELATIONS) + " " + target;
        return switch (random.nextInt(8)) {
            case 0 -> join(object(depth), (chance(2) ? "ifnull " : "ifnonnull ") + target);
            case 1 -> join(object(depth), object(0), (chance(2) ? "if_acmpeq " : "if_acmpne ") + target);
            case 2, 3 -> join(value(Kind.INT, depth), "if" + relation);
            default -> join(value(kind, depth), value(kind, depth - 1),
                kind == Kind.INT ? "if_icmp" + relation : comparison(kind) + "; if" + relation);
        };
    }

    private String comparison(Kind kind) {
        return kind == Kind.LONG ? "lcmp" : kind.prefix + (chance(2) ? "cmpl" : "cmpg");
    }

    private String value(Kind kind, int depth) {
        if (depth <= 0) return leaf(kind);
        if (!repeatable.isEmpty() && chance(2)) {
            Expression earlier = pick(repeatable);
            if (earlier.kind == kind) return earlier.code;
        }
        int labelsBefore = labels;
        String code = chance(4) ? shuffled(kind, depth - 1) : operation(kind, depth - 1);
        // A label cannot be placed twice, and a scope inside would claim slots that may be taken by then.
        if (labels == labelsBefore) repeatable.add(new Expression(kind, code));
        return code;
    }

    private String leaf(Kind kind) {
        Local local = local(kind);
        if (local != null && !chance(3)) return load(local);
        if (kind != Kind.INT && chance(3)) return "iload 0; i2" + kind.prefix;
        return "push " + kind.literal(pick(switch (kind) {
            case INT -> INTS;
            case LONG -> chance(3) ? LONGS : INTS;
            case FLOAT, DOUBLE -> REALS;
        }));
    }

    private String operation(Kind kind, int depth) {
        Kind other = anyKind();
        boolean integral = kind == Kind.INT || kind == Kind.LONG;
        return switch (random.nextInt(15)) {
            case 0 -> join(value(kind, depth), kind == Kind.INT ? pick(List.of("ineg", "i2b", "i2c", "i2s"))
                : kind.prefix + "neg");
            case 1 -> join(value(other, depth), convert(other, kind));
            case 2 -> integral
                ? join(value(kind, depth), value(Kind.INT, depth - 1), kind.prefix + pick(List.of("shl", "shr", "ushr")))
                : leaf(kind);
            case 3 -> other == Kind.INT ? leaf(kind)
                : join(value(other, depth), value(other, depth), comparison(other), convert(Kind.INT, kind));
            case 4, 5, 6 -> {
                String type = pick(storedTypes);
                Place place = place(type, depth);
                yield join(place.operands, line(), place.load, convert(Kind.of(type), kind));
            }
            case 7 -> {
                String otherwise = label(), end = label();
                yield join(jumpIf(otherwise, depth), value(kind, depth), "goto " + end, otherwise + ":",
                    value(kind, depth), end + ":");
            }
            case 8 -> chance(2)
                ? join(object(0), value(Kind.INT, depth), line(), "invokevirtual this.clobber (I)I", convert(Kind.INT, kind))
                : join(value(Kind.INT, depth), value(Kind.LONG, 0), value(Kind.FLOAT, 0), value(Kind.DOUBLE, depth),
                    "invokestatic this.combine (IJFD)J", convert(Kind.LONG, kind));
            case 9 -> join(chance(2) ? join(array(pick(storedTypes)), line(), "arraylength")
                : join(object(depth), "instanceof this"), convert(Kind.INT, kind));
            case 10 -> join(object(0), twice(Kind.INT), twice(Kind.LONG), twice(Kind.DOUBLE), line(),
                "invokevirtual this.pairs (IIJJDD)I", convert(Kind.INT, kind));
            default -> join(value(kind, depth), value(kind, chance(2) ? depth : 0), arithmetic(kind));
        };
    }

    private String twice(Kind kind) {
        return join(leaf(kind), chance(2) ? kind.dup() : leaf(kind));
    }

    /** An expression whose operands are copied, dropped or reordered on the stack, or wait there. */
    private String shuffled(Kind kind, int depth) {
        Kind under = anyKind();
        Local local = local(kind);
        return switch (random.nextInt(7)) {
            case 0 -> join(value(kind, depth), kind.dup(), arithmetic(kind));
            case 1 -> join(value(under, depth), value(kind, depth), kind.size + under.size == 2 ? "swap"
                : kind.dupUnder(under.size) + "; " + kind.pop(), convert(under, kind), arithmetic(kind));
            case 2 -> join(value(under, depth), value(kind, depth), kind.dupUnder(under.size), kind.mix,
                chance(2) ? under.mix : under.pop());
            case 3 -> local == null ? leaf(kind) : join(value(kind, depth), kind.dup(), store(local));
            case 4 -> {
                String type = pick(storedTypes);
                Kind stored = Kind.of(type);
                Place place = place(type, depth);
                String keep = stored.dupUnder(place.words), update = join(value(stored, depth), arithmetic(stored));
                yield join(place.operands, List.of("", "dup", "dup2").get(place.words), line(), place.load,
                    chance(2) ? join(keep, update) : join(update, keep), line(), place.store, convert(stored, kind));
            }
            case 5 -> join(label() + ":", scoped(under, () -> value(kind, depth)));
            default -> join(label() + ":", value(kind, depth), statement(depth, false));
        };
    }

    private String arithmetic(Kind kind) {
        if (chance(8)) return join(line(), kind.prefix + pick(List.of("div", "rem")));
        boolean bitwise = (kind == Kind.INT || kind == Kind.LONG) && chance(3);
        return kind.prefix + pick(bitwise ? List.of("and", "or", "xor") : List.of("add", "sub", "mul"));
    }

    private static String convert(Kind from, Kind to) {
        return from == to ? "" : from.prefix + "2" + to.prefix;
    }

    /** Values are stored without narrowing them first: the store itself must do that. */
    private Place place(String type, int depth) {
        int choice = random.nextInt(8);
        if (choice < 3) {
            String element = switch (type) {
                case "B", "Z" -> "b";
                case "C", "S" -> type.toLowerCase(Locale.ROOT);
                default -> Kind.of(type).prefix;
            };
            String index = chance(2) ? "push " + random.nextInt(2)
                : join(value(Kind.INT, depth), chance(20) ? "" : "push 3; iand");
            // Without the `nop`, HotSpot's interpreter would throw from the index's `iload`, on another line.
            return new Place(join(array(type), index), 2, "nop; " + element + "aload", element + "astore");
        }
        String field = " this." + (choice < 5 ? "static" : chance(6) ? "volatile" : "field") + type + " " + type;
        return choice < 5 ? new Place("", 0, "getstatic" + field, "putstatic" + field)
            : new Place(object(depth), 1, "getfield" + field, "putfield" + field);
    }

    private String array(String type) {
        if (chance(20)) {
            String length = chance(4) ? leaf(Kind.INT) + "; push 9; irem" : "push 4";
            return join(length, line(), "newarray " + arrayName(type));
        }
        return chance(4) ? "getstatic this.array" + type + " [" + type
            : "aload " + (FIRST_ARRAY + storedTypes.indexOf(type));
    }

    private String object(int depth) {
        if (depth <= 0) return "aload " + objectSlot();
        return switch (random.nextInt(12)) {
            case 0, 1 -> join(object(depth - 1), line(), "getfield this.next " + self);
            case 2 -> {
                // No loop in the argument: the old verifier rejects a backward jump with an uninitialized object.
                String otherwise = label(), end = label();
                yield join("new this; dup", jumpIf(otherwise, 0), leaf(Kind.INT), "goto " + end, otherwise + ":",
                    leaf(Kind.INT), end + ": invokespecial this.<init> (I)V");
            }
            case 3 -> {
                String end = label();
                yield join(object(depth - 1), jumpIf(end, 0), "pop",
                    chance(3) ? pick(List.of("push null", "push \"text\"")) : object(0),
                    end + ":", line(), "checkcast this");
            }
            default -> object(0);
        };
    }

    private int objectSlot() {
        return FIRST_OBJECT + random.nextInt(OBJECTS);
    }

    /** Returns a local of the kind, or null if there is none. */
    private Local local(Kind kind) {
        List<Local> candidates = locals.stream().filter(local -> local.kind == kind).toList();
        return candidates.isEmpty() ? null : pick(candidates);
    }

    private static String load(Local local) {
        return local.kind.prefix + "load " + local.slot;
    }

    private static String store(Local local) {
        return local.kind.prefix + "store " + local.slot;
    }

    private Kind anyKind() {
        return chance(2) ? Kind.INT : pick(List.of(Kind.values()));
    }

    private String label() {
        return "L" + labels++;
    }

    /** Goes before every instruction that can throw, since the checksum includes the lines of exceptions. */
    private String line() {
        return "line " + ++lines;
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String join(String... parts) {
        return String.join("\n", parts);
    }
}
