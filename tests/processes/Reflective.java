import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Fields, methods and constructors by reflection: conversions, dispatch, access and failures. */
public class Reflective {
    public interface Named {
        default String name() {
            return "named";
        }
    }

    public abstract static class Base implements Named {
        public static final long LIMIT = 1L << 40;
        static String shared = "shared";
        public int count = 1;
        final double weight;
        volatile int state;
        volatile List<String> items;

        public Base() {
            weight = 2.5;
        }

        public abstract Object make(int size) throws java.io.IOException;
    }

    public static class Derived extends Base {
        public Derived() {}

        private Derived(long count, String unused) {
            this.count = (int) count;
        }

        @Override
        public String make(int size) {
            return "x".repeat(size);
        }

        @Override
        public String name() {
            return "derived";
        }

        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, int[] a, Object o) {
            return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + a.length + " " + o;
        }

        static float half(float value) {
            return value / 2;
        }

        static byte negate(byte value) {
            return (byte) -value;
        }

        static void nothing() {}
    }

    record Pair(int first, List<String> second) {}

    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (NullPointerException e) {
            System.out.println("NullPointerException");
        } catch (InvocationTargetException e) {
            System.out.println("it threw " + e.getCause());
        } catch (Exception e) {
            System.out.println(e.toString().replaceAll("@\\p{XDigit}+", ""));
        }
    }

    static void list(Object[] members) {
        Arrays.stream(members).map(Object::toString).sorted().forEach(System.out::println);
    }

    static void fields() throws Exception {
        Derived object = new Derived();
        Field count = Derived.class.getField("count");
        count.set(object, (short) 7);
        attempt(() -> count.get(object) + " " + count.getDouble(object));
        attempt(() -> count.getByte(object));
        attempt(() -> count.get("text"));
        attempt(() -> count.get(null));
        attempt(() -> Base.class.getField("LIMIT").get(null));
        Base.class.getDeclaredField("shared").set(null, "changed");
        System.out.println(Base.shared);
        Field weight = Base.class.getDeclaredField("weight");
        attempt(() -> {
            weight.setDouble(object, 1);
            return null;
        });
        weight.setAccessible(true);
        weight.setInt(object, 4);
        attempt(() -> weight.get(object));
        attempt(() -> Base.class.getDeclaredField("items").getGenericType());
        attempt(() -> Base.class.getField("weight"));
        attempt(() -> String.class.getDeclaredField("hash").get(""));
        attempt(() -> String.class.getDeclaredField("hash").trySetAccessible());
        System.out.println(AtomicIntegerFieldUpdater.newUpdater(Base.class, "state").addAndGet(object, 3));
        AtomicReferenceFieldUpdater.newUpdater(Base.class, List.class, "items").set(object, List.of("a"));
        System.out.println(object.state + " " + object.items);
    }

    static void methods() throws Exception {
        Method make = Base.class.getMethod("make", int.class);
        attempt(() -> make.invoke(new Derived(), '\3'));
        attempt(() -> make.invoke(new Derived(), -1));
        attempt(() -> make.invoke(new Derived(), 1L));
        attempt(() -> make.invoke(new Derived()));
        attempt(() -> make.invoke("text", 1));
        attempt(() -> make.invoke(null, 1));
        attempt(() -> Named.class.getMethod("name").invoke(new Derived()));
        attempt(() -> Derived.class.getMethod("make", int.class).getReturnType());
        attempt(() -> Derived.class.getMethod("make", long.class, String[].class));
        attempt(() -> Derived.class
                .getDeclaredMethod("all", boolean.class, byte.class, char.class, short.class, int.class, long.class,
                        float.class, double.class, int[].class, Object.class)
                .invoke(null, true, (byte) -1, 'c', (byte) -2, 'A', -3, 4L, 0.1f, new int[2], null));
        attempt(() -> Derived.class.getDeclaredMethod("half", float.class).invoke(null, 3));
        attempt(() -> Derived.class.getDeclaredMethod("negate", byte.class).invoke(null, (byte) 5));
        attempt(() -> Derived.class.getDeclaredMethod("nothing").invoke(null));
        attempt(() -> String.class.getMethod("length").invoke("four"));
    }

    public static void main(String[] args) throws Exception {
        list(Base.class.getDeclaredFields());
        list(Arrays.stream(Derived.class.getMethods()).filter(m -> m.getDeclaringClass() != Object.class).toArray());
        list(Derived.class.getDeclaredConstructors());
        fields();
        methods();
        attempt(() -> Derived.class.getDeclaredConstructor(long.class, String.class).newInstance(9, "").count);
        attempt(() -> Base.class.getConstructor().newInstance());
        attempt(() -> Derived.class.getConstructor(int.class));
        for (RecordComponent component : Pair.class.getRecordComponents()) {
            Object value = component.getAccessor().invoke(new Pair(1, List.of("b")));
            System.out.println(component + " " + component.getGenericType() + " " + value);
        }
    }
}
