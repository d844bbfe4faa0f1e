import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.function.IntBinaryOperator;

/** Enums and records. */
public class DataTypes {
    enum Operator implements IntBinaryOperator {
        PLUS { public int applyAsInt(int a, int b) { return a + b; } },
        TIMES { public int applyAsInt(int a, int b) { return a * b; } },
        FIRST;

        public int applyAsInt(int a, int b) { return a; }
    }

    record Empty() {}

    record With$Dollar(Object value) {}

    record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Empty nested) {
        static Every of(long j, float f, double d, String text) {
            return new Every(true, (byte) -1, 'é', (short) -2, 3, j, f, d, text, new Empty());
        }
    }

    public static void main(String[] args) {
        Map<Operator, Integer> results = new EnumMap<>(Operator.class);
        for (Operator each : Operator.values()) {
            results.put(each, each.applyAsInt(6, 7));
            System.out.println(each.getClass().getName() + " " + each.getDeclaringClass() + " " + switch (each) {
                case PLUS -> "+";
                case TIMES -> "*";
                default -> each.ordinal();
            });
        }
        System.out.println(results + " " + EnumSet.complementOf(EnumSet.of(Operator.valueOf("TIMES"))));
        System.out.println(EnumSet.range(TimeUnit.SECONDS, TimeUnit.DAYS) + " " + Enum.valueOf(Thread.State.class, "NEW"));
        try {
            Operator.valueOf("MINUS");
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }

        record Local(List<Integer> list) {}
        System.out.println(new Empty() + " " + new Empty().hashCode() + " " + new With$Dollar(null) + " " + new Local(List.of(1)));
        Every base = Every.of(1L << 40, Float.NaN, 0.0, "a");
        Every[] others = {
            base, Every.of(1L << 40, Float.NaN, 0.0, new String("a")), Every.of(0, Float.NaN, 0.0, "a"),
            Every.of(1L << 40, 1, 0.0, "a"), Every.of(1L << 40, Float.NaN, -0.0, "a"), Every.of(1L << 40, Float.NaN, 0.0, null),
        };
        for (Every other : others) System.out.println(other + " " + other.hashCode() + " " + base.equals(other) + " " + other.equals(base));
        System.out.println(base.equals(null) + " " + base.equals("a") + " " + new With$Dollar(new int[0]).equals(new With$Dollar(new int[0])));
    }
}
