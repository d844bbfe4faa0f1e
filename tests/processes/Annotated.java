import java.lang.annotation.*;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Annotations read by reflection: every kind of value, defaults, inheritance and repetition. */
public class Annotated {
    enum Size {
        SMALL,
        LARGE
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Marker {}

    @interface Invisible {}

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Values {
        boolean flag() default true;

        char letter() default 'c';

        long big() default 1L << 40;

        float ratio() default 0.5f;

        double[] points() default {};

        Class<?> type() default int[].class;

        Size size() default Size.SMALL;

        Tag tag() default @Tag("default");
    }

    @Marker
    @Invisible
    @Tag("one")
    @Tag("two")
    static class Base {
        @Marker
        int marked;

        int plain;

        @Tag("constructor")
        Base() {}

        @Values(letter = 'x', points = {1, 2.5}, type = Size.class, size = Size.LARGE)
        void method(@Tag("parameter") int first, int second) {}
    }

    static class Derived extends Base {}

    public static void main(String[] args) throws Exception {
        System.out.println(Arrays.toString(Base.class.getAnnotations()));
        System.out.println(Arrays.toString(Derived.class.getAnnotations()));
        System.out.println(Derived.class.getDeclaredAnnotations().length);
        System.out.println(Arrays.toString(Base.class.getAnnotationsByType(Tag.class)));
        System.out.println(Base.class.getDeclaredField("plain").getAnnotation(Marker.class));
        Marker marker = Base.class.getDeclaredField("marked").getAnnotation(Marker.class);
        System.out.println(marker.annotationType() + " " + marker.equals(Base.class.getAnnotation(Marker.class)));

        Tag tag = Base.class.getDeclaredConstructor().getAnnotation(Tag.class);
        Method method = Base.class.getDeclaredMethod("method", int.class, int.class);
        Values values = method.getAnnotation(Values.class);
        System.out.println(tag.value() + " " + tag.hashCode() + " " + tag.equals(values.tag()));
        System.out.println(values.flag() + " " + values.letter() + " " + values.big() + " " + values.ratio());
        System.out.println(Arrays.toString(values.points()) + values.type() + " " + values.size() + " " + values.tag());
        System.out.println(Arrays.deepToString(method.getParameterAnnotations()));
        System.out.println(Values.class.getMethod("type").getDefaultValue() + " " + method.getDefaultValue());
        System.out.println(Runnable.class.isAnnotationPresent(FunctionalInterface.class));
        System.out.println(int[].class.getAnnotations().length);
    }
}
