import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.IntSupplier;

/** Classes whose lowered form is inspected. */
class Shapes {
    static class Bodies {
        IntSupplier plain() { return () -> hashCode(); }

        IntSupplier enclosing() { return () -> new Object() {}.hashCode(); }
    }

    static class Inheriting {
        IntSupplier reference() { return this::hashCode; }
    }

    static class Sites {
        static int one() { return 1; }

        static IntSupplier[] all(int captured) {
            return new IntSupplier[] {Sites::one, Sites::one, () -> 2, () -> captured,
                (IntSupplier & Serializable) () -> 3, (IntSupplier & Serializable) () -> 4};
        }
    }

    static class Texts {
        static String number(int value) { return "n" + value; }

        static String object(Object value) { return "n" + value; }

        static String guarded(Object lock, Object value) {
            synchronized (lock) {
                String kept = "kept";
                return value + " and " + kept;
            }
        }
    }

    static class Handles {
        static Object call(MethodHandle handle) throws Throwable { return handle.invokeExact(1); }

        static Object read(VarHandle handle) { return handle.getVolatile(); }

        static Object ask(VarHandle handle) { return handle.getClass(); }
    }

    sealed interface Shape permits Point {}

    record Point(int x, long y) implements Shape {
        static Record widen(List<? extends Record> all) { return all.get(0); }
    }
}
