// release: 7
import check.Check;

/** Code moves between classes of Java 7 and of Java 17, and each may hold only what its version allows. */
public class MixedVersions {
    private static int secret = Check.opaque(1);

    static class Nested {
        private Nested() {}
        private int viaAccessors() { return secret++; }
    }

    static int old(int n) { return new Nested().viaAccessors() + n; }

    public static void main(String[] args) {
        int n = Check.opaque(2);
        Check.show(Modern.concatenates(n) + Modern.usesLambda(n) + Modern.usesInterface(n) + Modern.usesNest(n));
        Check.show(new Modern.Below().describe(n) + old(n) + Modern.callsBack(n));
    }
}
