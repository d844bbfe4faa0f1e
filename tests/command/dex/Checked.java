package checked;

/** Prints how its assertions behave. */
public class Checked {
    /** It runs code of its subclass before that has been initialized, when assertions are on (JLS 14.10). */
    static class Base {
        static final boolean EARLY = Derived.isChecked();
    }

    static class Derived extends Base {
        static boolean isChecked() {
            boolean isChecked = false;
            assert isChecked = true;
            return isChecked;
        }
    }

    public static void report(Throwable error) {
        System.out.print("reported " + error.getMessage() + ", ");
    }

    static int check(int number) {
        try {
            assert number > 0 : "first";
            number += 10;
        } catch (AssertionError error) {
            return -1;
        }
        assert number < 0 : "second";
        if (number == 99) {
            throw new AssertionError("no assertion");
        }
        return number;
    }

    public static void main(String[] arguments) {
        System.out.print(Derived.isChecked() + " " + Base.EARLY + " ");
        System.out.print(check(0));
        try {
            check(89);
        } catch (AssertionError error) {
            System.out.println(" " + error.getMessage());
        }
    }
}
