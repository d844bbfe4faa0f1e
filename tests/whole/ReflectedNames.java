// reflective
import static check.Check.*;

import java.util.*;
import java.util.stream.Stream;

/** Every way to print a class's name, or to tell two classes apart. */
public class ReflectedNames {
    static class Base { public String toString() { return getClass().getName(); } }
    static class Derived extends Base {}
    static class Simple { class Inner {} }
    static class Joined {}
    static class InList {}
    static class InArray {}
    static class Mapped {}
    static class Hashed { public int hashCode() { return 255; } }
    static class Delegating {
        public int hashCode() { return 16; }
        public String toString() { return "<" + super.toString() + ">"; }
    }
    static class Failure extends Exception {}
    static class Event extends EventObject { Event() { super("source"); } }
    static class Lacking {}
    record Point(int x, int y) {}
    enum Color { RED }

    static class Left { public boolean equals(Object other) { return other.getClass() == getClass(); } }
    static class Right extends Left {}
    static class KeyA {}
    static class KeyB {}

    static final ClassValue<String> NAMES = new ClassValue<>() {
        protected String computeValue(Class<?> type) { return type.getSimpleName(); }
    };
    static class Valued {}

    static String caller() {
        StackTraceElement frame = new Throwable().getStackTrace()[1];
        return frame.getClassName() + "." + frame.getMethodName();
    }

    static Class<?> callerClass() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    static class Caller {
        static String ask() { return caller(); }
        static String walk() { return callerClass().getName(); }
    }

    public static void main(String[] arguments) {
        show(new Derived());
        show(Simple.Inner.class.getSimpleName() + " " + Simple.Inner.class.getCanonicalName());
        show("joined " + Joined.class);
        show(List.of(InList.class));
        show(new InArray[0].getClass().getName());
        Stream.of(new Mapped()).map(Object::getClass).map(Class::getName).forEach(System.out::println);
        show(new Hashed() + " " + new Delegating() + " " + new Failure() + " " + new Event() + " " + new Point(1, 2));
        show(deep.Placed.class.getPackageName());
        show(NAMES.get(Valued.class));
        try {
            Color.valueOf(opaque("BLUE"));
        } catch (IllegalArgumentException e) {
            show(e.getMessage());
        }
        try {
            Lacking.class.getMethod("absent");
        } catch (NoSuchMethodException e) {
            show(e.getMessage());
        }
        show(new Left().equals(new Right()) + " " + new Right().equals(new Right()));
        Set<Class<?>> keys = new HashSet<>();
        for (Object each : new Object[] {new KeyA(), new KeyB(), new KeyA()}) keys.add(each.getClass());
        show(keys.size());
        show(Caller.ask() + " " + Caller.walk());
    }
}
