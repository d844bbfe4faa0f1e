// reflective
import static check.Check.*;

/** A walker gives the class of its caller's caller, which keeps its frame and its simple name. */
public class CallerClasses {
    static Class<?> caller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    static class Static { static String name() { return caller().getSimpleName(); } }
    static class Instance { String name() { return caller().getSimpleName(); } }

    public static void main(String[] args) {
        show(Static.name() + " " + new Instance().name());
    }
}
