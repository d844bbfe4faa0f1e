// reflective
import static check.Check.*;

import java.lang.annotation.*;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Instances, writes and calls that no instruction shows: by proxies, annotations, handles, updaters and `Unsafe`. */
public class Proxies {
    interface Greeter { String greet(String name, int unused); default String fixed() { return "fixed"; } }
    static class OnlyClass implements Greeter { public String greet(String name, int unused) { return "class"; } }
    interface OnlyProxied { int count() throws java.io.IOException; }

    enum Level { LOW, HIGH }
    static class OnlyNamed {}
    @Retention(RetentionPolicy.RUNTIME) @Repeatable(Tags.class) @Inherited
    @interface Tag { Level level() default Level.HIGH; Class<?> type() default OnlyNamed.class; String neverAsked() default ""; }
    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Tags { Tag[] value(); }
    @Tag @Tag(level = Level.LOW, type = Level.class, neverAsked = "differs")
    abstract static class Tagged {}
    static class BelowTagged extends Tagged {}

    static class Allocated {
        final int alwaysFive;
        Allocated() { alwaysFive = 5; }
    }
    static class Cell {
        volatile String updated;
        int byHandle;
        private static int called(int constant) { return constant; }
    }

    static <T> T proxy(Class<T> type, java.lang.reflect.InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    public static void main(String[] args) throws Throwable {
        Greeter proxy = proxy(Greeter.class, (self, method, arguments) -> method.getName() + java.util.Arrays.toString(arguments));
        for (Greeter each : new Greeter[] {new OnlyClass(), proxy}) show(each.greet("name", 1) + each.fixed());
        try {
            proxy(OnlyProxied.class, (self, method, arguments) -> { throw new java.io.IOException("declared"); }).count();
        } catch (java.io.IOException e) {
            show(e.getMessage());
        }
        Tag[] tags = BelowTagged.class.getAnnotationsByType(Tag.class);
        for (Tag each : tags) show(each.level().ordinal() + " " + each.type().isEnum() + each.equals(tags[0]));

        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Allocated allocated = (Allocated) ((sun.misc.Unsafe) field.get(null)).allocateInstance(Allocated.class);
        show(allocated.alwaysFive + " " + new Allocated().alwaysFive);

        Cell cell = new Cell();
        AtomicReferenceFieldUpdater.newUpdater(Cell.class, String.class, "updated").set(cell, "updated");
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        lookup.findVarHandle(Cell.class, "byHandle", int.class).set(cell, 3);
        int result = (int) lookup.findStatic(Cell.class, "called", MethodType.methodType(int.class, int.class)).invokeExact(2);
        show(cell.updated + cell.byHandle + Cell.called(1) + result);
    }
}
