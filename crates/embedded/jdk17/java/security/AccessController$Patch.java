package java.security;

import jdk.internal.cortado.Support;

/** With no security manager, everything is permitted. Only a call that is given a context changes the thread's. */
@SuppressWarnings("removal")
final class AccessController$Patch {
    public static <T> T doPrivileged(PrivilegedAction<T> action) {
        return action.run();
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context) {
        AccessControlContext outer = Contexts.enter(context);
        try {
            return action.run();
        } finally {
            Contexts.enter(outer);
        }
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context, Permission... limits) {
        return action.run();
    }

    public static <T> T doPrivilegedWithCombiner(PrivilegedAction<T> action) {
        return action.run();
    }

    public static <T> T doPrivilegedWithCombiner(
            PrivilegedAction<T> action, AccessControlContext context, Permission... limits) {
        return action.run();
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        try {
            return action.run();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new PrivilegedActionException(e);
        }
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action, AccessControlContext context)
            throws PrivilegedActionException {
        AccessControlContext outer = Contexts.enter(context);
        try {
            return doPrivileged(action);
        } finally {
            Contexts.enter(outer);
        }
    }

    public static <T> T doPrivileged(
            PrivilegedExceptionAction<T> action, AccessControlContext context, Permission... limits)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static <T> T doPrivilegedWithCombiner(PrivilegedExceptionAction<T> action)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static <T> T doPrivilegedWithCombiner(
            PrivilegedExceptionAction<T> action, AccessControlContext context, Permission... limits)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static AccessControlContext getContext() {
        return Contexts.ofThread();
    }

    public static void checkPermission(Permission permission) {
        throw Support.unsupported("checking permissions against a security policy");
    }
}
