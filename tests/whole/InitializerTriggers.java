import static check.Check.*;

/** An initializer runs once, at the moment it did, although whatever triggered it is inlined, folded or removed. */
public class InitializerTriggers {
    static class ByCall { static { show("ByCall"); } static int get(int n) { return n; } }
    static class ByEmptyCall { static { show("ByEmptyCall"); } static void nothing() {} }
    static class ByConstantResult { static { show("ByConstantResult"); } static int get() { return 3; } }
    static class ByUnusedRead { static int field = note("ByUnusedRead", 1); }
    static class ByConstantRead { static int field = 5; static { show("ByConstantRead"); } }
    static class ByUnwrittenRead { static Object field; static { show("ByUnwrittenRead"); } }
    static class ByUnreadWrite { static int field; static { show("ByUnreadWrite"); } }
    static class ByUnusedNew { static { show("ByUnusedNew"); } ByUnusedNew(int n) {} }
    static class ByLocalObject { static { show("ByLocalObject"); } int field; }
    static class OnOnePath { static { show("OnOnePath"); } static int get() { return 1; } }
    static class ByReference { static { show("ByReference"); } static void nothing() {} }

    static class Super { static int field = note("Super", 1); static void call() {} }
    static class Sub extends Super { static { show("Sub"); } static void own() {} }
    static class Grand { static { show("Grand"); } }
    static class Middle extends Grand {}
    static class Quiet extends Middle { static int get() { return 2; } }
    static class Never { static final int CONSTANT = 4; static { show("Never"); } }

    interface WithDefault { int FIELD = note("WithDefault", 1); default void neverCalled() {} }
    interface Between extends WithDefault { int FIELD = note("Between", 1); }
    interface Plain { int FIELD = note("Plain", 1); void run(); }
    interface WithPrivate { int FIELD = note("WithPrivate", 1); private void neverCalled() {} }
    interface WithStatic { int FIELD = note("WithStatic", 1); static int get() { return 1; } }
    interface OfLambda { int FIELD = note("OfLambda", 1); void run(); default void neverCalled() {} }
    interface Top { int FIELD = note("Top", 1); default void neverCalled() {} }
    interface Below extends Top { int OWN = note("Below", 1); }
    static class Implementer implements Plain, Between, WithPrivate, WithStatic {
        static { show("Implementer"); }
        public void run() { show("run"); }
    }

    /** These have no effect that can be seen at once, but what they compute depends on when they run. */
    static int clock;
    static class ReadsClock { static final int AT = clock; static void touch() {} }
    static class WritesClock { static { clock += 100; } static void touch() {} }
    static class ReadsProperty { static final String VALUE = System.getProperty("triggers"); static void touch() {} }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            ByCall.get(note("argument first", 1));
            ByEmptyCall.nothing();
            show(ByConstantResult.get());
            int unused = ByUnusedRead.field;
            show(ByConstantRead.field + " " + ByUnwrittenRead.field);
            ByUnreadWrite.field = note("value first", 1);
            new ByUnusedNew(note("argument second", 1));
            show(new ByLocalObject().field);
            show(opaque(round) > 0 ? OnOnePath.get() : -1);
            Runnable reference = ByReference::nothing;
            show("referred");
            reference.run();
        }
        show(Sub.field);
        Sub.call();
        show(new Sub[1][1].length + " " + (opaque((Object) "") instanceof Sub) + " " + (Sub.class != null));
        Sub.own();
        show(Quiet.get() + Never.CONSTANT + " " + (Never) opaque((Object) null));
        Plain plain = new Implementer();
        plain.run();
        show(WithStatic.get() + Plain.FIELD + Between.FIELD);
        OfLambda lambda = () -> show("lambda");
        lambda.run();
        show(Below.OWN);

        clock = 1;
        ReadsClock.touch();
        clock = 2;
        WritesClock.touch();
        show(clock + " " + ReadsClock.AT);
        System.setProperty("triggers", "early");
        ReadsProperty.touch();
        System.clearProperty("triggers");
        show(ReadsProperty.VALUE);
    }
}
