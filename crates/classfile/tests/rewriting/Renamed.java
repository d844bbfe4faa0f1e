import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Whatever has "Before" in its name is renamed to have "After", and prints the same but for that. */
class Renamed {
    public static void main(String[] arguments) throws Exception {
        ActionBefore twice = value -> value * 2, thrice = BoxBefore::tripleBefore;
        System.out.println(twice.applyBefore(4) + " " + thrice.applyBefore(4) + " " + new BoxBefore[1][2].getClass());
        PairBefore pair = new PairBefore(1, List.of("a"));
        System.out.println(pair + " " + pair.equals(new PairBefore(1, List.of("a"))) + " " + pair.hashCode());
        for (RecordComponent component : PairBefore.class.getRecordComponents()) {
            System.out.println(component.getAnnotatedType() + " " + component.getAccessor().invoke(pair));
        }
        Method method = BoxBefore.class.getDeclaredMethods()[0];
        method = Modifier.isStatic(method.getModifiers()) ? BoxBefore.class.getDeclaredMethods()[1] : method;
        System.out.println(method.toGenericString() + Arrays.toString(method.getParameters()));
        MarkBefore mark = method.getAnnotation(MarkBefore.class);
        System.out.println(mark.type() + " " + mark.policy() + " " + mark.big() + " " + mark.nested()[0].value());
        System.out.println(((MarkBefore) method.getParameterAnnotations()[0][0]).type());
        Class<?> local = new BoxBefore<String>().wrapBefore(null).getClass();
        System.out.println(local.getEnclosingMethod().equals(method) + " " + local.getNestHost() + " " + local.getGenericSuperclass());
        System.out.println(Arrays.toString(ShapeBefore.class.getPermittedSubclasses()));
        System.out.println(BoxBefore.class.getDeclaredFields()[0].get(null));
    }
}

interface ActionBefore {
    int applyBefore(int value);
}

sealed interface ShapeBefore {}

record PairBefore(int left, List<@UseBefore("use") String> right) implements ShapeBefore {}

@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
@interface UseBefore {
    String value();
}

@Retention(RetentionPolicy.RUNTIME)
@interface MarkBefore {
    Class<?> type() default BoxBefore[].class;
    RetentionPolicy policy() default RetentionPolicy.CLASS;
    long big() default 1L << 40;
    UseBefore[] nested() default @UseBefore("default");
}

class BoxBefore<T> {
    static final double limitBefore = 2.5;

    static int tripleBefore(int value) {
        return value * 3;
    }

    @MarkBefore(type = ActionBefore.class, nested = @UseBefore("given"))
    <U extends ActionBefore> Object wrapBefore(@MarkBefore Map<T, U> map) throws Exception {
        return new ArrayList<BoxBefore<T>>() {};
    }
}

class Constants {
    public static void main(String[] arguments) {
        Object one = first(), other = second();
        System.out.println((one == first()) + " " + (one == other));
    }

    static Object first() {
        return Constants.class;
    }

    static Object second() {
        return String.class;
    }

    static Object make(java.lang.invoke.MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        return new Object();
    }
}
