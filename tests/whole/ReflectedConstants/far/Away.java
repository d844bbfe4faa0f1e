package far;

public class Away {
    static class Reader {
        String read() throws Exception {
            return new String(getClass().getResourceAsStream("notes.txt").readAllBytes()).trim();
        }
    }

    /** Reflection checks that its caller is in this package. */
    static class Shy {
        static String secret() { return "FOUND in its package"; }
    }

    public static String notes() throws Exception {
        return new Reader().read() + Shy.class.getDeclaredMethod("secret").invoke(null);
    }

    public String toString() { return "FOUND far away"; }
}
