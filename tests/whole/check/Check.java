package check;

/** Visible effects, and values that no optimizer can know. It is compiled into each program, and shrunk with it. */
public final class Check {
    public interface Action {
        void run() throws Throwable;
    }

    private static final int ZERO = System.getProperty("never set", "").length();

    private Check() {}

    public static void show(Object value) {
        System.out.println(value);
    }

    /** Prints the label, and returns the value: an effect in the middle of an expression. */
    public static <T> T note(String label, T value) {
        System.out.println(label);
        return value;
    }

    public static int opaque(int value) {
        return value + ZERO;
    }

    public static <T> T opaque(T value) {
        return ZERO == 0 ? value : null;
    }

    public static void attempt(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Throwable thrown) {
            trace(thrown);
        }
    }

    /**
     * Prints an exception with its causes and all their frames. It leaves out the names of the program's own
     * exceptions, and the messages in which the JVM names classes, since those are renamed.
     */
    public static void trace(Throwable thrown) {
        for (Throwable each = thrown; each != null; each = each.getCause()) {
            String text = each.toString();
            boolean namesClasses = each instanceof LinkageError || each instanceof ClassCastException
                || each instanceof ArrayStoreException || each instanceof ReflectiveOperationException
                || each instanceof CloneNotSupportedException || text.contains("No enum constant");
            if (!text.startsWith("java.")) show("own exception, " + each.getMessage());
            else show(namesClasses ? text.split(":")[0] : text);
            for (StackTraceElement frame : each.getStackTrace()) show("\tat " + frame);
        }
    }
}
