class Modern {
    interface Tools {
        static int recursive(int n) { return n > 0 ? recursive(n - 1) + 1 : 0; }
    }

    private static class Nested {
        private int recursive(int n) { return n > 0 ? recursive(n - 1) + 2 : 0; }
    }

    static class Below extends Ancient {
        String describe(int n) { return n + super.describe(0); }
    }

    static String concatenates(int n) { return "n=" + n; }
    static int usesLambda(int n) { return java.util.stream.IntStream.range(0, 3).map(i -> i * n).sum(); }
    static int usesInterface(int n) { return Tools.recursive(n) + java.util.List.of(n).size(); }
    static int usesNest(int n) { return new Nested().recursive(n); }
    static int callsBack(int n) { return MixedVersions.old(n); }
}
