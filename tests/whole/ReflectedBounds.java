// reflective
// gone: UNUSED
import static check.Check.*;

import java.io.*;
import java.lang.reflect.Field;
import java.util.*;

/** Names that are not known, bounded by a prefix, a cast, a receiver's type or a resource. */
public class ReflectedBounds {
    interface Codec { String code(); }
    public static class Zip implements Codec { public String code() { return "zip"; } }
    interface Filter { String filter(); }
    public static class Blur implements Filter { public String filter() { return "blur"; } }
    interface Sink { String sink(); }
    public static class Drain implements Sink { public String sink() { return "drain"; } }
    public static class RedCommand { public String toString() { return "red"; } }
    public static class FromProperties { public String toString() { return "properties"; } }
    public static class FromBundle { public String toString() { return "bundle"; } }
    public static class FromLine { public String toString() { return "line"; } }
    public static class OtherKey { public String toString() { return "UNUSED key"; } }
    public static class Unrelated { public String toString() { return "UNUSED class"; } }

    abstract static class Shape {
        public String sayHello() { return "hello"; }
        public String shout() { return "UNUSED method"; }
        String say(String what) throws Exception { return (String) getClass().getMethod("say" + what).invoke(this); }
        void list() throws Exception {
            for (Class<?> each = getClass(); each != Object.class; each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) show(field.getName() + " " + field.get(this));
            }
        }
        int inherited = 1;
    }

    public static class Circle extends Shape {
        int radius = 2;
        public String sayRound() { return "round"; }
    }

    public static class NoShape {
        public String sayNothing() { return "UNUSED receiver"; }
    }

    static String unknown(String text) { return new StringBuilder(text).reverse().reverse().toString(); }

    static <T> T create(String name, Class<T> type) throws Exception {
        return type.cast(Class.forName(name).getConstructor().newInstance());
    }

    static void fromResources() throws Exception {
        Properties properties = new Properties();
        try (InputStream in = ReflectedBounds.class.getResourceAsStream("/plugins/settings.properties")) {
            properties.load(in);
        }
        show(Class.forName(properties.getProperty("plugin")).getConstructor().newInstance());
        show(Class.forName(ResourceBundle.getBundle("plugins.settings").getString("other")).getConstructor().newInstance());
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(ReflectedBounds.class.getResourceAsStream("plugins/list")))) {
            for (String line; (line = reader.readLine()) != null;) show(Class.forName(line.trim()).getConstructor().newInstance());
        }
    }

    public static void main(String[] arguments) throws Exception {
        show(((Codec) Class.forName(unknown("ReflectedBounds$Zip")).getConstructor().newInstance()).code());
        show(Class.forName(unknown("ReflectedBounds$Blur")).asSubclass(Filter.class).getConstructor().newInstance().filter());
        show(create(unknown("ReflectedBounds$Drain"), Sink.class).sink());
        show(Class.forName(String.format("ReflectedBounds$%sCommand", unknown("Red"))).getConstructor().newInstance());
        show(Class.forName("plugins." + unknown("Plugin")).getConstructor().newInstance());
        Shape shape = new Circle();
        show(shape.say(unknown("Hello")) + shape.say(unknown("Round")));
        shape.list();
        show(new NoShape() != opaque((Object) null));
        fromResources();
        try (java.net.URLClassLoader loader = new java.net.URLClassLoader(new java.net.URL[0], null)) {
            show(loader.getResource("absent") + " " + ReflectedBounds.class.getResource("plugins/Plugin.class").getProtocol());
        }
    }
}
