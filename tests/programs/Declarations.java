import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Records, sealed types, nests, signatures and annotations, as reflection sees them. */
public class Declarations {
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Typed { int value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags { Tag[] value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag { String value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Rich {
        Class<?> type() default int[].class;
        ElementType kind() default ElementType.FIELD;
        long[] numbers() default {1L << 40, -1};
        double real() default -0.0;
        Tag nested() default @Tag("inner");
    }

    sealed interface Term permits Literal, Sum, Open {}

    record Literal(@Tag("component") @Typed(1) long value, double weight) implements Term {
        Literal {
            if (value < 0) value = -value;
        }
    }

    record Sum<T extends Term>(T left, List<@Typed(2) ? extends T> rest) implements Term {}

    static non-sealed class Open implements Term, Serializable {
        private static final String CONSTANT = "constant";
        private transient int hidden = 5;

        private int reveal() { return hidden + secret; }
    }

    class Inner {
        Inner(@Tag("after the hidden parameter") int value) {}
    }

    enum Level {
        LOW(1) { @Override int scaled() { return super.scaled() * 2; } };

        private final int amount;

        Level(@Tag("enum") int amount) { this.amount = amount; }

        int scaled() { return amount; }
    }

    private static int secret = 2;

    /** The annotations in the body are tied to offsets and slots, which change. */
    @Tag("a") @Tag("b") @Rich(type = Map.Entry.class)
    static <@Typed(3) T extends Comparable<T>> @Typed(4) Object annotated(@Tag("first") T first, final int second)
            throws @Typed(5) IllegalStateException {
        @Typed(6) int dead = second * 0;
        @Typed(7) List<@Typed(8) String> list = new @Typed(9) ArrayList<>();
        try {
            if (first instanceof @Typed(10) String) list.add((@Typed(11) String) (Object) first);
        } catch (@Typed(12) RuntimeException e) {
            return e;
        }
        return list;
    }

    static long evaluate(Term term) {
        if (term instanceof Literal literal && literal.value() > 0) return literal.value();
        if (!(term instanceof Sum<?> sum)) return 0;
        long total = evaluate(sum.left());
        for (Term each : sum.rest()) total += evaluate(each);
        return total;
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Literal one = new Literal(-1, Double.NaN);
        Sum<Term> sum = new Sum<>(one, List.of(new Literal(2, -0.0)));
        show(sum, evaluate(sum), one.equals(new Literal(1, Double.NaN)), one.equals(sum), one.hashCode());
        show(Term.class.getPermittedSubclasses(), Open.class.getNestHost(), Declarations.class.getNestMembers().length);
        for (var component : Literal.class.getRecordComponents()) {
            show(component.getAnnotatedType(), component.getAnnotations());
        }
        for (var component : Sum.class.getRecordComponents()) show(component.getName(), component.getAnnotatedType());
        show(new Open().reveal(), Open.class.getDeclaredField("CONSTANT").get(null), Level.valueOf("LOW").scaled());
        show(ObjectStreamClass.lookup(Open.class).getSerialVersionUID());

        Method method = Declarations.class.getDeclaredMethod("annotated", Comparable.class, int.class);
        Rich rich = method.getAnnotation(Rich.class);
        show(rich.type(), rich.kind(), rich.numbers(), rich.real(), rich.nested(), method.getAnnotationsByType(Tag.class));
        show(method.toGenericString(), method.getAnnotatedReturnType(), method.getAnnotatedExceptionTypes());
        show(annotated("x", 1), method.getTypeParameters()[0].getAnnotations());
        for (Parameter parameter : method.getParameters()) show(parameter, parameter.getAnnotations());
        show(Inner.class.getDeclaredConstructors()[0].getParameterAnnotations(),
            Level.class.getDeclaredConstructors()[0].getParameterAnnotations());
        Class<?> token = new ArrayList<Map<String, int[]>>() {}.getClass();
        show(token.getGenericSuperclass(), token.getEnclosingMethod().getName(), Inner.class.getDeclaringClass());
    }
}
