import java.util.function.Supplier;

/** Compiled against classes that `later` then replaces, which gives what javac would refuse. */
public class Evolved extends other.Base {
    static class Both implements First, Second {}
    static class Forwarded implements First {}
    static class Abstracted extends Forwarded implements Third {}
    static class Visible implements other.Visible {}

    static void attempt(Supplier<String> action) {
        try {
            System.out.println(action.get());
        } catch (IncompatibleClassChangeError e) {
            System.out.println("no method");
        }
    }

    public static void main(String[] args) {
        attempt(new Both()::name);
        attempt(new Forwarded()::name);
        attempt(new Abstracted()::name);
        attempt(new Evolved()::inherited);
        attempt(other.Base::shared);
        new Visible();
        Supplier<Object> one = Object::new, another = Object::new;
        System.out.println(one == another);
        System.out.println(First.local().getClass().getEnclosingMethod().getName());
    }
}

interface First {
    default String name() { return "first"; }

    static Object local() { return new Object() {}; }
}

interface Second {}

interface Third extends First {}
