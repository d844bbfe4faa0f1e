import static check.Check.*;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Each of these enums is used as an object in one way, and switches still initialize and check for null. */
public class EnumsAsObjects {
    enum InSet { A, B, C }
    enum InMap { A, B }
    enum ByClass { A, B }
    enum Constants { A, B }
    enum AsObject { A, B }
    enum Tested { A, B }
    enum InArray { A, B }
    enum Copied { A, B }
    enum Captured { A, B }
    enum Referred { A, B }
    enum Returned { A, B }
    enum AsEnum { A, B }
    enum Mixed { A, B }
    enum Component { A, B }
    enum Hashed { A, B }
    enum Implements implements IntSupplier { A, B; public int getAsInt() { return ordinal() + 10; } }
    record Row(Component component) {}

    enum Switched { A, B, C; static { show("Switched"); } }
    enum Bystander { A, B; static { show("Bystander"); } }

    /** javac fills the tables of both switches in one initializer, which so initializes both enums. */
    static class Switches {
        static int first(Switched value) { switch (value) { case C: return 3; case A: return 1; default: return 0; } }
        static int second(Bystander value) { switch (value) { case B: return 2; default: return 0; } }
    }
    static class OnLibrary {
        static int of(TimeUnit unit) { switch (unit) { case DAYS: return 1; case SECONDS: return 2; default: return 0; } }
    }

    static int ordinalOf(Enum<?> any, int n) { return n > 0 ? ordinalOf(any, n - 1) : any.ordinal(); }

    public static void main(String[] args) {
        int n = opaque(1);
        show(EnumSet.complementOf(EnumSet.of(InSet.B)));
        Map<InMap, Integer> map = new EnumMap<>(InMap.class);
        map.put(InMap.B, 1);
        show(map + " " + Enum.valueOf(ByClass.class, opaque("B")) + Arrays.toString(Constants.class.getEnumConstants()));
        show(AsObject.values()[n]);
        show((opaque((Object) 1) instanceof Tested) + " " + Tested.values()[n].ordinal());
        attempt(() -> show(((Tested) opaque((Object) 1)).ordinal()));
        Object[] array = InArray.values();
        attempt(() -> array[0] = "text");
        Copied[] copy = new Copied[3];
        System.arraycopy(Copied.values(), 0, copy, 1, 2);
        show(copy[0] + " " + Arrays.copyOf(copy, 4)[2]);
        Captured captured = Captured.values()[n];
        IntSupplier supplier = () -> captured.ordinal();
        Function<String, Referred> parse = Referred::valueOf;
        Supplier<Returned> make = () -> Returned.B;
        show(opaque(supplier).getAsInt() + " " + opaque(parse).apply("A") + opaque(make).get());
        show(ordinalOf(AsEnum.values()[n], n));
        Object mixed = n > 0 ? Mixed.B : "text";
        show(mixed.toString() + new Row(Component.B).equals(new Row(Component.values()[n])));
        show(Hashed.values()[n].hashCode() == System.identityHashCode(Hashed.B));
        show(opaque((IntSupplier) Implements.B).getAsInt());

        attempt(() -> Switches.first(opaque(null)));
        show("switched on null");
        for (Switched each : Switched.values()) show(Switches.first(each));
        show(Switches.second(Bystander.values()[n]));
        for (TimeUnit each : TimeUnit.values()) show(OnLibrary.of(each));
    }
}
