package one;

import static check.Check.opaque;

public class Top {
    String name(int n) { return n > 0 ? name(n - 1) : "top"; }
    final String sealed(int n) { return n > 0 ? sealed(n - 1) : " top's final"; }
    public static String call(Top top) { return top.name(opaque(1)) + top.sealed(opaque(1)); }

    /** Opens `name` to other packages. */
    public static class Opened extends Top {
        @Override
        public String name(int n) { return "opened"; }
    }
}
