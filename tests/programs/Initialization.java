/** Class initializers run when the input ran them, once, and they can change any field. */
public class Initialization {
    static int state;

    static int note(String name) {
        System.out.println("initializing " + name + " at " + state);
        return ++state;
    }

    static class Read { static int value = note("Read"); }

    static class Written { static int value = note("Written"); }

    static class Made { static { note("Made"); } Made(int argument) {} }

    static class Abandoned { static { note("Abandoned"); } Abandoned(int argument) {} }

    static class Called { static { note("Called"); } static void nothing() {} }

    static class Untouched { static final int CONSTANT = 4; static { note("Untouched"); } }

    static class Parent { static int inherited = note("Parent"); }

    static class Child extends Parent { static int own = note("Child"); }

    static class First { static final int VALUE = note("First"); }

    static class Second { static final int VALUE = note("Second"); }

    static class Sometimes { static int value = note("Sometimes"); }

    interface Plain { int MARK = note("Plain"); }

    interface Defaulted { int MARK = note("Defaulted"); default void method() {} }

    static class Implementer implements Plain, Defaulted {
        static int own = note("Implementer");

        /** Being inside the class does not mean that its interface is initialized. */
        static int readMark() {
            int before = state;
            int unused = Plain.MARK;
            return state - before;
        }
    }

    static class Head {
        static final int BEFORE = Tail.peek();
        static final int VALUE = note("Head");
        static final int AFTER = Tail.peek();
        static final int EARLY = Head.LATE + 1;
        static final int LATE = note("Head again");
        static final int LATER = Head.LATE + 1;
    }

    static class Tail {
        static int peek() {
            return Head.VALUE;
        }
    }

    static class Broken { static int value = 1 / (state - state); }

    enum Color { RED, GREEN; static { note("Color"); } }

    static void triggers() {
        int before = state;
        int unused = Read.value;
        System.out.println(state - before);
        state = 100;
        Written.value = 5;
        state = 200;
        Called.nothing();
        System.out.println(state + " " + Written.value);
        new Made(state);
        System.out.println(Child.inherited);
        unused = Child.own;
    }

    static void nonTriggers(Object o) {
        Class<?> literal = Untouched.class;
        Untouched[][] array = new Untouched[1][1];
        System.out.println(Untouched.CONSTANT + " " + (o instanceof Untouched) + " " + (Untouched) null);
    }

    static int usedInReverse() {
        int first = First.VALUE;
        int second = Second.VALUE;
        return second * 1000 - first;
    }

    static void sometimes(boolean early) {
        if (early) state += Sometimes.value;
        note("nothing");
        int unused = Sometimes.value;
    }

    /** The allocation initializes the class before the argument throws. */
    static void abandoned(int zero) {
        try {
            new Abandoned(1 / zero);
        } catch (ArithmeticException e) {
            note("nothing");
        }
    }

    static void broken() {
        try {
            int unused = Broken.value;
        } catch (ExceptionInInitializerError first) {
            try {
                int unused = Broken.value;
            } catch (NoClassDefFoundError second) {
                System.out.println("failed twice: " + first.getCause().getClass().getName());
            }
        }
    }

    static void emptySwitch(Color color) {
        try {
            switch (color) {
                case RED:
                default:
            }
        } catch (NullPointerException e) {
            System.out.println("null selector");
        }
    }

    public static void main(String[] args) {
        triggers();
        nonTriggers("text");
        System.out.println(usedInReverse() + " " + Implementer.readMark());
        sometimes(false);
        abandoned(0);
        System.out.println(Head.BEFORE + " " + Head.AFTER + " " + Head.EARLY + " " + Head.LATER);
        broken();
        emptySwitch(null);
    }
}
