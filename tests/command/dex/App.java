package app;

import java.util.function.IntSupplier;

/** Needs one synthetic class or method of each kind, and shares a backport with `Greeter`. */
public class App {
    private int secret = 7;

    record Point(int x, int y) {}

    class Inner {
        int peek() {
            return secret;
        }
    }

    static class English implements Greeter {}

    /** Reflection cannot see it. */
    @interface Hint {}

    @Hint
    static int wrap(@Hint int number) {
        IntSupplier supplier = () -> Math.floorMod(number, 5);
        return supplier.getAsInt();
    }

    public static void main(String[] arguments) {
        int peeked = new App().new Inner().peek();
        System.out.println(new English().greet(-1) + " " + wrap(-peeked) + " " + new Point(1, 2));
    }
}
