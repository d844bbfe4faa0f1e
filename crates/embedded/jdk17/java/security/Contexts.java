package java.security;

/** The context that a thread runs in. With no security manager, it only says who the subject is. */
@SuppressWarnings("removal")
public final class Contexts extends InheritableThreadLocal<AccessControlContext> {
    /** Null until there is a subject, so that other programs get none of this code. */
    private static volatile Contexts current;

    private Contexts() {}

    public static synchronized void beginTracking() {
        if (current == null) {
            current = new Contexts();
        }
    }

    static AccessControlContext ofThread() {
        Contexts contexts = current;
        AccessControlContext context = contexts == null ? null : contexts.get();
        return context == null ? new AccessControlContext(null, true) : context;
    }

    /** Returns the context that it replaces. */
    static AccessControlContext enter(AccessControlContext context) {
        Contexts contexts = current;
        if (contexts == null) {
            return null;
        }
        AccessControlContext outer = contexts.get();
        contexts.set(context);
        return outer;
    }
}
