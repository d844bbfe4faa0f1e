import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Call sites with captures, adaptations, markers and bridges. */
public class Lambdas {
    interface Marker {}

    interface General<T> { Object apply(T value); }

    interface Specific { String apply(String value); }

    interface Bridged extends General<String>, Specific {}

    interface Greeter {
        String name();

        private String secret() { return "<" + name() + ">"; }

        default Supplier<String> later() { return () -> secret() + "!"; }

        static Greeter of(String name) { return () -> name; }
    }

    static class Base { String who() { return "base"; } }

    static class Derived extends Base {
        @Override String who() { return "derived"; }

        Supplier<String> parent() { return super::who; }
    }

    static int counter;

    static int count(int... values) {
        return values.length;
    }

    static Runnable constant() {
        return () -> {};
    }

    static void captures() {
        IntSupplier[] suppliers = new IntSupplier[3];
        for (int i = 0; i < 3; i++) {
            int copy = i;
            long wide = counter++;
            double half = i / 2.0;
            suppliers[i] = i == 1 ? () -> copy : () -> (int) (copy + wide * 10 + half * 100) + counter;
        }
        for (IntSupplier each : suppliers) System.out.println(each.getAsInt() + " " + counter++ + " " + each.getAsInt());
    }

    static void boundToNull(Base base) {
        try {
            Supplier<String> unused = base::who;
            System.out.println("bound");
        } catch (NullPointerException e) {
            System.out.println("null receiver");
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Exception {
        captures();
        boundToNull(null);
        boundToNull(new Base());
        ToLongFunction<Integer> widening = Integer::intValue;
        LongFunction<Object> boxing = Long::valueOf;
        IntFunction<int[]> arrays = int[]::new;
        Function<int[], int[]> cloning = int[]::clone;
        Function<Integer, Integer> varargs = Lambdas::count;
        System.out.println(widening.applyAsLong(3) + " " + boxing.apply(4) + " " + cloning.apply(arrays.apply(5)).length);
        try {
            ((Function) varargs).apply("text");
        } catch (ClassCastException e) {
            System.out.println("cast " + varargs.apply(9));
        }
        Bridged bridged = value -> value + value;
        System.out.println(((General<String>) bridged).apply("a") + ((Specific) bridged).apply("b"));
        System.out.println(Greeter.of("name").later().get() + new Derived().parent().get());
        int captured = counter;
        Object marked = (IntSupplier & Marker & Serializable) () -> captured * 2;
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable) + " " + ((IntSupplier) marked).getAsInt());
        Supplier<Base> constructor = Derived::new;
        ToLongFunction<Character> unboxing = Math::abs;
        Consumer<String> discarding = Double::parseDouble;
        discarding.accept("1");
        System.out.println(constructor.get().who() + " " + unboxing.applyAsLong('a') + " " + (constant() == constant()));
        Function<Integer, Function<Integer, IntSupplier>> curried = a -> b -> () -> a - b;
        System.out.println(curried.apply(7).apply(2).getAsInt());
    }
}
