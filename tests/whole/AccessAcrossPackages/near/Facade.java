package near;

import static check.Check.opaque;

import java.util.function.IntSupplier;

class Hidden extends Base {
    static int recursive(int n) { return n < 1 ? 0 : recursive(n - 1) + 1; }
    @Override
    public int overridden() { return recursive(field + 2); }
}

class HiddenException extends RuntimeException {}

abstract class HiddenParent {
    public static int INHERITED = opaque(5);
    public static int inheritedStatic() { return INHERITED < 0 ? inheritedStatic() : 6; }
    public final int inherited() { return INHERITED < 0 ? inherited() : 7; }
}

public class Facade extends HiddenParent {
    private static int secret = opaque(4);

    private static class Nested {
        private int value = opaque(8);
        private Nested() {}
        private int get(int n) { return n < 1 ? value : get(n - 1); }
    }

    public static int usesPackageMethod() { return Hidden.recursive(opaque(2)); }
    public static int usesPrivateField() { return secret++; }
    public static int usesNest() { return new Nested().get(opaque(2)); }
    public static Base makesHidden() { return new Hidden(); }
    public static int passesHidden(Base base) { return base.overridden(); }
    public static boolean testsHidden(Object object) { return object instanceof Hidden; }
    public static Object[] arrayOfHidden() { return new Hidden[opaque(2)]; }
    public static IntSupplier lambda() { return () -> secret; }
    public static Facade makesVisible() { return new Facade(); }
    public static Base makesProtected() { return new Base(); }

    /** `length` is declared by a class that is private to `java.lang`. */
    public static int libraryHidden(CharSequence text) { return text.length(); }

    public static int catchesHidden() {
        try {
            if (opaque(true)) throw new HiddenException();
            return 0;
        } catch (HiddenException e) {
            return 1;
        }
    }
}
