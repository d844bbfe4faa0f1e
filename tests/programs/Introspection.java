import java.lang.reflect.*;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** `Class.forName`, and looking up and using members, with no rule to keep them. */
public class Introspection {
    public interface Shape { default String describe() { return "a shape"; } }

    public static class Box implements Shape {
        public static String label = "box";
        private long width;
        protected List<String> names;

        static { System.out.println("initializing Box"); }

        public Box() {}

        private Box(long width) { this.width = width; }

        public double scale(byte a, char b, float c, long d, double e, boolean f, int g, short h, Object i) {
            return width + a + b + c + d + e + (f ? g : h) + i.hashCode();
        }

        public static void fail(String message) throws java.io.IOException { throw new java.io.IOException(message); }
    }

    public static class Crate extends Box {
        @Override public String describe() { return "a crate"; }
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void attempt(Callable<Object> action) {
        try {
            show(action.call());
        } catch (Exception e) {
            show(e.getClass().getName(), e instanceof InvocationTargetException ? e.getCause() : "");
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> box = Class.forName("Introspection$Box", false, Introspection.class.getClassLoader());
        show(box, box.getCanonicalName(), box.getInterfaces(), box.getSuperclass(), Modifier.toString(box.getModifiers()));
        Object crate = Class.forName("Introspection$Crate").getConstructor().newInstance();
        Constructor<Box> sized = Box.class.getDeclaredConstructor(long.class);
        sized.setAccessible(true);
        Box made = sized.newInstance(7);

        Method scale = Box.class.getMethod("scale", byte.class, char.class, float.class, long.class, double.class,
            boolean.class, int.class, short.class, Object.class);
        Method describe = Shape.class.getMethod("describe");
        show(scale, scale.invoke(made, (byte) -1, 'a', 0.5f, 3, 0.25f, true, 1000, (short) 2, "i"));
        show(describe.invoke(made), describe.invoke(crate), String.class.getMethod("length").invoke("four"));
        Field width = Box.class.getDeclaredField("width"), label = Crate.class.getField("label");
        width.setAccessible(true);
        width.setInt(made, 11);
        label.set(null, "changed");
        show(width.get(made), made.width, Box.label, Box.class.getDeclaredField("names").getGenericType());
        show(Arrays.stream(Box.class.getDeclaredMethods()).map(Method::toString).sorted().toArray());

        attempt(() -> Class.forName("no.such.Type"));
        attempt(() -> Box.class.getMethod("absent"));
        attempt(() -> Box.class.getField("width"));
        attempt(() -> Box.class.getMethod("fail", String.class).invoke(null, "on purpose"));
        attempt(() -> describe.invoke("not a shape"));
        attempt(() -> describe.invoke(made, 1));
        attempt(() -> width.getInt(made));

        Object grid = Array.newInstance(Crate.class, 2, 1);
        Array.set(Array.get(grid, 1), 0, crate);
        show(grid.getClass(), grid instanceof Shape[][], Class.forName("[[I").getComponentType(), int.class.arrayType());
        attempt(() -> Array.getLong(new int[] {4}, 0));
        attempt(() -> Box.class.cast("text"));
        Class<?> anonymous = new Object() {}.getClass();
        show(anonymous.getName(), anonymous.isAnonymousClass(), anonymous.getEnclosingClass(), Shape.class.isAssignableFrom(box));
    }
}
