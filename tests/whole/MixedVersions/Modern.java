/** Replaced by the version in `later`. */
class Modern {
    static String concatenates(int n) { return null; }
    static int usesLambda(int n) { return 0; }
    static int usesInterface(int n) { return 0; }
    static int usesNest(int n) { return 0; }
    static int callsBack(int n) { return 0; }

    static class Below extends Ancient {}
}

abstract class Ancient {
    String describe(int n) { return n > 0 ? describe(n - 1) : "ancient"; }
}
