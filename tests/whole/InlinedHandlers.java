import static check.Check.*;

/** Handlers of a caller and its inlined callees keep their order, their ranges and their view of locals. */
public class InlinedHandlers {
    static class Low extends RuntimeException { Low() { super("low"); } }
    static class High extends Low {}
    static class NeverThrown extends RuntimeException {}
    static int progress;

    static int fail(int n) {
        if (n == 1) throw new Low();
        if (n == 2) throw new High();
        if (n == 3) throw new IllegalStateException("three");
        return n;
    }

    static int inner(int n) {
        int seen = 1;
        try {
            seen = 2;
            seen += fail(n);
            seen = 10 / n;
        } catch (High e) {
            return -seen;
        } finally {
            progress++;
        }
        return seen;
    }

    static int outer(int n) {
        try {
            return 100 + 7L * n > 0 ? n * 1000 + inner(n) : 0;
        } catch (NeverThrown e) {
            return -50;
        } catch (Low | ArithmeticException e) {
            trace(e);
            return -60;
        }
    }

    static int catchesAll(int n) {
        try { return 1 / n; } catch (Throwable e) { return -1; }
    }

    static int alwaysThrows(String message) { throw new UnsupportedOperationException(message); }

    @SuppressWarnings("finally")
    static int swallows(int n) {
        try { return fail(n); } finally { return 9; }
    }

    static void rethrows(int n) {
        try { fail(n); } catch (Low e) { throw new IllegalArgumentException("wrapped", e); }
    }

    static class Resource implements AutoCloseable {
        public void close() { throw new IllegalStateException("close"); }
    }

    static void closes(int n) {
        try (Resource resource = new Resource()) { fail(n); }
    }

    static int retries(int n) {
        while (true) {
            try { return fail(n); } catch (RuntimeException e) { n++; }
        }
    }

    static int countsDown(int n) {
        try {
            return n == 0 ? fail(3) : countsDown(n - 1);
        } catch (IllegalStateException e) {
            if (n < 2) throw e;
            return n;
        }
    }

    static boolean even(int n) { return n == 0 ? 1 / n == 0 : odd(n - 1); }
    static boolean odd(int n) { return n != 0 && even(n - 1); }

    public static void main(String[] args) {
        for (int i = 0; i < 5; i++) {
            int n = opaque(i);
            attempt(() -> show(outer(n) + " " + progress));
            // The argument throws outside the callee's handler, and so does what follows it.
            attempt(() -> show(catchesAll(4 / (n - 1)) + 8 / (n - 2)));
            attempt(() -> show(new StringBuilder(n > 2 ? "" + swallows(n) : "" + alwaysThrows("always"))));
            attempt(() -> rethrows(n));
            try {
                closes(n);
            } catch (RuntimeException e) {
                show(e.getMessage() + " " + e.getSuppressed().length);
            }
            attempt(() -> show(retries(n) + countsDown(n)));
            attempt(() -> show(even(n)));
        }
    }
}
