import java.util.*;

/** A compiler may run an initializer early only if nothing that happens before its real turn could matter. */
public class EarlyInitializers {
    static class Shared {
        static int counter = 1;
        static final int[] TABLE = {1, 2, 3};
        static final List<String> NAMES = new LinkedList<>();
        static final Box BOX = new Box();

        static {
            NAMES.add("a");
        }
    }

    static class Box {
        final int fixed = Math.abs(-7);
        int changing = 1;
    }

    static class ReadsStatic { static int seen = Shared.counter; }
    static class ReadsElement { static int seen = Shared.TABLE[0]; }
    static class ReadsList { static int seen = Shared.NAMES.size(); }
    static class ReadsField { static int seen = Shared.BOX.changing + Shared.BOX.fixed; }
    static class CopiesTable { static int[] seen = Arrays.copyOf(Shared.TABLE, 2); }
    static class WritesStatic { static int mark = Shared.counter = 50; }
    static class WritesElement { static int mark = Shared.TABLE[2] = 60; }
    static class KeepsIdentity { static final Object BOX = Shared.BOX, TEXT = "text", TYPE = Box.class; }
    static class ReadsClock { static final long NOW = System.currentTimeMillis(); }
    static class ReadsProperty { static final String VALUE = System.getProperty("early.initializers"); }
    static class Throws { static int value = Shared.BOX.fixed / (Shared.BOX.fixed - 7); }

    static class Base { static int seenInSub = Sub.value; }
    static class Sub extends Base { static int value = 5; }
    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }

    enum Operation {
        TWICE { int apply(int x) { return 2 * x; } },
        SQUARE { int apply(int x) { return x * x; } };

        abstract int apply(int x);
    }

    static class Graph {
        static final Map<String, long[]> BY_NAME = new HashMap<>();
        static final Object[] CYCLE = new Object[2];
        static final byte NARROW = (byte) (Shared.BOX.fixed * 100);
        static final String MADE = "\u00e9\u20ac".length() == 2 ? "\u20ac" : "";

        static {
            for (String name : new String[] {"r", "s", "t"}) BY_NAME.put(name, new long[] {1L << 20 * BY_NAME.size()});
            CYCLE[0] = CYCLE;
        }
    }

    public static void main(String[] args) {
        long start = System.currentTimeMillis();
        Shared.counter = 2;
        Shared.TABLE[0] = 20;
        Shared.NAMES.add("b");
        Shared.BOX.changing = 30;
        System.setProperty("early.initializers", "set");
        System.out.println(ReadsStatic.seen + " " + ReadsElement.seen + " " + ReadsList.seen + " " + ReadsField.seen);
        System.out.println(Arrays.toString(CopiesTable.seen) + ReadsProperty.VALUE + (ReadsClock.NOW >= start));
        System.out.println(Shared.counter + " " + Shared.TABLE[2]);
        System.out.println(WritesStatic.mark + WritesElement.mark + " " + Shared.counter + " " + Shared.TABLE[2]);
        System.out.println((KeepsIdentity.BOX == Shared.BOX) + " " + (KeepsIdentity.TEXT == "text") + KeepsIdentity.TYPE);
        System.out.println(Sub.value + " " + Base.seenInSub + " " + Pong.value + " " + Ping.value);
        try {
            System.out.println(Throws.value);
        } catch (ExceptionInInitializerError e) {
            System.out.println(e.getCause());
        }
        System.out.println(Operation.valueOf("SQUARE").apply(Operation.TWICE.apply(3)));

        // Objects that were made early must still keep young ones alive.
        Graph.CYCLE[1] = new StringBuilder("young");
        Graph.BY_NAME.put("new", new long[] {-1});
        System.gc();
        System.out.println(Graph.CYCLE[1] + " " + (Graph.CYCLE[0] == Graph.CYCLE) + Graph.NARROW + Graph.MADE.hashCode());
        System.out.println(Graph.BY_NAME.get("t")[0] + " " + Graph.BY_NAME.get("new")[0] + Graph.BY_NAME.keySet());
    }
}
