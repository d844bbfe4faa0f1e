package app;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Prints what reflection shows, with no name of a class that may be renamed. */
public class Reflected {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @Repeatable(Tags.class)
    @interface Tag {
        Level level() default Level.LOW;
        Class<?> type() default OnlyInDefault.class;
        String[] words() default {};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Unread {}

    @interface Invisible {}

    enum Level { LOW, HIGH }

    static class OnlyInDefault {}

    static class OnlyInValue {}

    static class OnlyInSignature {}

    static class OnlyThrown extends Exception {}

    @Tag(level = Level.HIGH, type = OnlyInValue[].class)
    @Tag(words = {"a", "b"})
    static class Base<T> {}

    @Unread
    @Invisible
    static class Bean<T> extends Base<List<T>> {
        Map<T, OnlyInSignature> entries;

        <U extends T> void accept(@Tag U first, long second) throws OnlyThrown {}

        class Inner {
            Inner(@Tag String text) {}
        }
    }

    record Point(int x, @Tag List<String> labels) {}

    sealed interface Shape {}

    static final class Circle implements Shape {}

    static final class NeverMade implements Shape {}

    public static void main(String[] arguments) throws Exception {
        for (Tag tag : Bean.class.getAnnotationsByType(Tag.class)) {
            System.out.println(tag.level().name() + " " + tag.type().isArray() + " " + List.of(tag.words()));
        }
        Type[] types = ((ParameterizedType) Bean.class.getDeclaredField("entries").getGenericType()).getActualTypeArguments();
        System.out.println(types[0].equals(Bean.class.getTypeParameters()[0]) + " " + (types[1] instanceof Class));
        Method accept = Bean.class.getDeclaredMethod("accept", Object.class, long.class);
        System.out.println(accept.getParameters()[1] + " " + accept.getParameterAnnotations()[0].length);
        System.out.println(accept.getExceptionTypes().length + " " + accept.getTypeParameters()[0].getBounds()[0]);
        System.out.println(Bean.Inner.class.getDeclaredConstructors()[0].getParameterAnnotations()[1].length);
        Base<?> token = new Base<Set<String>>() {};
        System.out.println(((ParameterizedType) token.getClass().getGenericSuperclass()).getActualTypeArguments()[0]);
        System.out.println(token.getClass().isAnonymousClass() + " " + token.getClass().getEnclosingMethod().getName());
        System.out.println((Bean.Inner.class.getDeclaringClass() == Bean.class) + " " + Modifier.toString(Bean.class.getModifiers()));
        Point point = new Point(1, List.of("p"));
        for (RecordComponent component : Point.class.getRecordComponents()) {
            System.out.println(component + " " + component.getAccessor().invoke(point) + " " + component.getGenericType());
        }
        System.out.println(point.equals(new Point(1, List.of("p"))) + " " + point.hashCode());
        System.out.println(List.of(Shape.class.getPermittedSubclasses()).indexOf(new Circle().getClass()));
    }
}
