package sample;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.IntSupplier;

/** The input of the command's tests: a little of everything that a class file can hold. */
public class Sample {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Visible { String value(); }

    @Retention(RetentionPolicy.CLASS)
    @interface Invisible { int value(); }

    record Point(int x, long y) {}

    @Visible("on the field")
    int field;

    @Visible("on the method")
    @Invisible(4711)
    int wasteful(@Visible("on the parameter") int firstParameter, long secondParameter) {
        int plainLocal = field * firstParameter;
        int again = field * firstParameter;
        return plainLocal + again + 0 * again + (int) secondParameter;
    }

    static int branches(int key) {
        int sum = 0;
        for (int i = 0; i < key; i++) {
            try {
                synchronized (Sample.class) {
                    switch (i) {
                        case 0, 1, 2 -> sum += 6 / i;
                        default -> sum += new Point(i > 3 ? 1 : 2, 1L << 40).x();
                    }
                }
            } catch (ArithmeticException e) {
                sum--;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        IntSupplier lambda = () -> branches(args.length + 5);
        System.out.println("sample " + lambda.getAsInt() + " " + new Sample().wasteful(1, 2));
    }
}
