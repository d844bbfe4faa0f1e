package names;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import names.base.Base;
import names.free.Free;
import names.library.Library;
import names.other.Other;

/** Each line that it prints changes, or fails, if names or packages are chosen carelessly. */
public class Main {
    public interface Sized { int size(); }
    public static class Bag { public int size() { return 1; } private int secret() { return 2; } int open() { return secret(); } }
    public interface Defaulted { default int fallback() { return 3; } }
    public static class SizedBag extends Bag implements Sized, Defaulted {}

    public interface Wide { Object make(); }
    public interface Narrow { String make(); }
    public interface Padded { default Object first() { return "first"; } default Object second() { return "second"; } Object make(); }

    public static class Extension extends Library {
        @Override public String hook() { return "hooked"; }
        public String own() { return "own"; }
    }

    public static class Parent { private int count = 4; private long total = 5; long sum() { return count + total; } }
    public static class Child extends Parent { private String label = "six"; private int more = 7; String text() { return label + more; } }

    public static class Counter { String note = "note"; long extra = 8; volatile int a; }

    public interface Service { int number(); String text(); }

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Tag { String label(); int weight() default 9; }

    @Tag(label = "tagged")
    public record Point(int across, String title) {}

    public static class Outer { public static class Inner {} }

    public static void main(String[] args) throws Exception {
        SizedBag bag = new SizedBag();
        System.out.println(((Sized) bag).size() + " " + bag.open() + " " + ((Defaulted) bag).fallback());
        Object joint = (Wide & Narrow & Padded) () -> "made";
        System.out.println(((Wide) joint).make() + " " + ((Narrow) joint).make() + " " + ((Padded) joint).make());
        System.out.println(((Padded) joint).first() + " " + ((Padded) joint).second());
        System.out.println(Base.describe(new Other()) + " " + new Other().shade() + " " + Base.describe(Base.near()));
        System.out.println(Free.run() + " " + new Extension().run() + " " + new Extension().own() + " " + Neighbour.peek());

        Child child = new Child();
        Set<String> fields = new HashSet<>();
        for (Class<?> type = child.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) fields.add(field.getName());
        }
        System.out.println(fields.size() + " " + child.sum() + " " + child.text());

        Counter counter = new Counter();
        int count = AtomicIntegerFieldUpdater.newUpdater(Counter.class, "a").incrementAndGet(counter);
        System.out.println(count + " " + counter.note + " " + counter.extra);

        Service service = (Service) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Service.class},
            (proxy, method, arguments) -> method.getReturnType() == int.class ? (Object) 10 : "proxied");
        System.out.println(service.number() + " " + service.text());

        Tag tag = Point.class.getAnnotation(Tag.class);
        Object across = Point.class.getRecordComponents()[0].getAccessor().invoke(new Point(11, "point"));
        System.out.println(tag.label() + " " + tag.weight() + " " + across);
        Class<?> inner = Outer.Inner.class;
        System.out.println(inner.getName().equals(inner.getDeclaringClass().getName() + "$" + inner.getSimpleName()));
    }

    static int hidden() { return 12; }
}

class Neighbour { static int peek() { return Main.hidden(); } }
