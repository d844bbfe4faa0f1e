import static check.Check.*;

import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Lambdas implement their interfaces, and the targets of their handles keep signatures that fit. */
public class LambdaTargets {
    interface Ignoring { int apply(int used, String unused); }
    interface Maker<T> { T make(int n); }
    interface Inherited extends Maker<String> { default String twice() { return make(1) + make(2); } }
    interface General { Object get(); }
    interface Narrow { String get(); }
    interface Both extends General, Narrow {}
    interface Marker { default String mark() { return "marked"; } }
    interface NeverCalled { void call(); }
    interface Overloaded { int one(int n); default int one(long n) { return one((int) n) + 100; } }
    interface OfLibrary extends Runnable { default void run() { own(7); } void own(int n); }

    static class Base { String name() { return "base"; } private String secret() { return "secret"; } }
    static class Derived extends Base {
        String name() { return "derived"; }
        Supplier<String> parent() { return super::name; }
    }
    static class OnlyByHandle {
        final int n;
        OnlyByHandle(int n, String unused) { this.n = n; }
        int ignoresThis(int unused) { return 4; }
    }
    abstract static class Abstract { abstract int get(); }
    static class Concrete extends Abstract { int get() { return opaque(6); } }

    static int ignoresBoth(int a, String b) { return 9; }
    static int resultDropped(Object value) { return note("dropped", 1); }
    static long widens(long value) { return value * 2; }
    static int count(String... words) { return words.length; }
    static char letter() { return 'x'; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        int captured = opaque(3), constant = "ab".length();
        String unusedCapture = opaque("unused");
        Ignoring[] ignoring = {(a, b) -> a + captured + constant, LambdaTargets::ignoresBoth,
            (a, b) -> ignoresBoth(a, unusedCapture) / a};
        for (Ignoring each : ignoring) attempt(() -> show(each.apply(0, "")));
        Inherited inherited = n -> "n" + n;
        show(opaque(inherited).twice() + ((Maker) opaque(inherited)).make(3));
        Both both = () -> "both";
        show(((General) opaque(both)).get() + ((Narrow) opaque(both)).get());
        Object marked = opaque((Runnable & Marker) () -> show("ran"));
        ((Runnable) marked).run();
        show(((Marker) marked).mark() + (opaque((Object) (NeverCalled) () -> show("never")) instanceof NeverCalled));
        show(opaque((Overloaded) n -> n * 2).one(4L));
        new Thread((OfLibrary) n -> show(n)).run();

        Function<Base, String> virtual = Base::name, secret = Base::secret;
        show(virtual.apply(new Base()) + virtual.apply(new Derived()) + secret.apply(new Derived()) + new Derived().parent().get());
        attempt(() -> ((Function) opaque(virtual)).apply("not a base"));
        attempt(() -> opaque(virtual).apply(null));
        BiFunction<Integer, String, OnlyByHandle> make = OnlyByHandle::new;
        BiFunction<OnlyByHandle, Integer, Object> unbound = OnlyByHandle::ignoresThis;
        show(opaque(make).apply(5, "").n + " " + opaque(unbound).apply(make.apply(1, ""), 2));
        attempt(() -> opaque(make).apply(null, ""));
        attempt(() -> opaque(unbound).apply(null, 1));
        Abstract merged = opaque(new Concrete());
        Supplier<Integer> bound = merged::get;
        Function<Abstract, Integer> onAbstract = Abstract::get;
        show(opaque(bound).get() + opaque(onAbstract).apply(merged));
        Consumer<String> drops = LambdaTargets::resultDropped;
        opaque(drops).accept("");
        Function<Integer, Long> widening = LambdaTargets::widens;
        BiFunction<String, String, Integer> variable = LambdaTargets::count;
        LongSupplier fromChar = LambdaTargets::letter;
        IntFunction<Base[]> array = Base[]::new;
        show(widening.apply(4) + " " + variable.apply("a", "b") + " " + fromChar.getAsLong() + " " + array.apply(2).length);
    }
}
