package two;

import static check.Check.opaque;

public class Middle extends one.Top {
    String name(int n) { return n > 0 ? name(n - 1) : "middle"; }
    String sealed(int n) { return n > 0 ? sealed(n - 1) : " middle's own"; }
    public static String callOwn(Middle middle) { return middle.name(opaque(1)) + middle.sealed(opaque(1)); }

    public static class Far extends one.Top.Opened {
        @Override
        public String name(int n) { return "far"; }
    }
}
