// reflective
// gone: UNUSED
import static check.Check.*;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What reflection shows of declarations, also through classes that cannot be traced and reflection on itself. */
public class ReflectedStructure {
    @Retention(RetentionPolicy.RUNTIME) @interface Column { String value(); Class<?> converter() default Upper.class; }
    public static class Upper { public String toString() { return "upper"; } }
    static class Element { int depth = 3; }
    static class Part { String label = "part"; }
    static class Row {
        @Column("id") int key;
        List<Element> elements;
        Part part;
        void throwing(@Column("argument") long[] values) throws java.io.IOException {}
    }
    abstract static class Token<T> {}
    sealed interface Animal permits Cat, Dog {}
    record Cat(String name, int lives) implements Animal {}
    static final class Dog implements Animal {}
    static class Outer { static class First {} private interface Second {} }
    static class Allocated { int value = 7; }
    static class NeverSeen { public String toString() { return "UNUSED"; } }

    static void describe(Class<?> type) throws Exception {
        for (Field field : type.getDeclaredFields()) {
            Column column = field.getAnnotation(Column.class);
            show(field + " " + field.getGenericType() + (column == null ? "" : column.value() + column.converter().getConstructor().newInstance()));
            if (field.getGenericType() instanceof ParameterizedType list) describe((Class<?>) list.getActualTypeArguments()[0]);
            else if (field.getType().getClassLoader() != null) describe(field.getType());
        }
    }

    static List<String> names(Class<?>[] classes) {
        return Arrays.stream(classes).map(Class::getSimpleName).sorted().toList();
    }

    static Object local() {
        return new Object() {};
    }

    public static void main(String[] arguments) throws Exception {
        Optional.of(Row.class).ifPresent(type -> attempt(() -> describe(type)));
        Method method = Row.class.getDeclaredMethod("throwing", long[].class);
        show(method + " " + ((Column) method.getParameterAnnotations()[0][0]).value());
        show(new Token<Map<String, Part>>() {}.getClass().getGenericSuperclass());
        show(names(Animal.class.getPermittedSubclasses()) + " " + names(Outer.class.getDeclaredClasses()));
        show(names(Dog.class.getInterfaces()) + " " + Modifier.toString(Outer.First.class.getModifiers()));
        show(Outer.First.class.getEnclosingClass().getName() + " " + local().getClass().getEnclosingMethod().getName());
        Object[] components = (Object[]) Class.class.getMethod("getRecordComponents").invoke(Cat.class);
        for (Object each : components) show(((RecordComponent) each).getAccessor().invoke(new Cat("Tom", 9)));
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        show(((Allocated) unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), Allocated.class)).value);
    }
}
