package java.lang.invoke;

import static java.lang.invoke.BoundMethodHandle.call;
import static java.lang.invoke.MethodHandleInfo.REF_getField;
import static java.lang.invoke.MethodHandleInfo.REF_getStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeInterface;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_putField;

import java.lang.invoke.MethodHandles.Lookup;

/** What compiled code calls for signature-polymorphic methods, call sites and constants of method handles. */
final class Linkage {
    private Linkage() {}

    static Object invokeExact(MethodHandle handle, MethodType type, Object[] arguments) throws Throwable {
        if (handle.type() != type) {
            throw new WrongMethodTypeException("expected " + handle.type() + " but found " + type);
        }
        return call(handle, arguments);
    }

    static Object invoke(MethodHandle handle, MethodType type, Object[] arguments) throws Throwable {
        return call(handle.asType(type), arguments);
    }

    static Object access(VarHandle handle, VarHandle.AccessMode mode, MethodType type, Object[] arguments)
            throws Throwable {
        return ((InterpretedVarHandle) handle).access(mode, type, false, arguments);
    }

    static Object invokeSite(CallSite site, Object[] arguments) throws Throwable {
        return call(site.getTargetVolatile(), arguments);
    }

    /** Checks what a bootstrap method returned (JVMS 5.4.3.6). */
    static CallSite site(Object result, MethodType type) {
        if (!(result instanceof CallSite site)) {
            CallSite.class.cast(result);
            throw new ClassCastException("CallSite bootstrap method failed to produce an instance of CallSite");
        }
        if (site.type() != type) {
            throw new WrongMethodTypeException(site.getTarget() + " should be of type " + type);
        }
        return site;
    }

    // The analysis takes the first class and the string of each of these as a look-up.

    static MethodHandle field(Class<?> owner, String name, Class<?> type, int kind, Class<?> caller) {
        Lookup lookup = new Lookup(caller);
        try {
            return switch (kind) {
                case REF_getField -> lookup.findGetter(owner, name, type);
                case REF_getStatic -> lookup.findStaticGetter(owner, name, type);
                case REF_putField -> lookup.findSetter(owner, name, type);
                default -> lookup.findStaticSetter(owner, name, type);
            };
        } catch (ReflectiveOperationException e) {
            throw MethodHandleNatives.mapLookupExceptionToError(e);
        }
    }

    static MethodHandle method(Class<?> owner, String name, MethodType type, int kind, Class<?> caller) {
        Lookup lookup = new Lookup(caller);
        if (kind != REF_invokeStatic && owner.isInterface() != (kind == REF_invokeInterface)) {
            throw new IncompatibleClassChangeError(owner.getName() + '.' + name + type);
        }
        try {
            return kind == REF_invokeStatic ? lookup.findStatic(owner, name, type) : lookup.findVirtual(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw MethodHandleNatives.mapLookupExceptionToError(e);
        }
    }

    static MethodHandle special(Class<?> owner, String name, MethodType type, int kind, Class<?> caller) {
        try {
            return new Lookup(caller).findSpecial(owner, name, type, caller);
        } catch (ReflectiveOperationException e) {
            throw MethodHandleNatives.mapLookupExceptionToError(e);
        }
    }

    static MethodHandle constructor(Class<?> owner, String name, MethodType type, int kind, Class<?> caller) {
        try {
            return new Lookup(caller).findConstructor(owner, type);
        } catch (ReflectiveOperationException e) {
            throw MethodHandleNatives.mapLookupExceptionToError(e);
        }
    }
}
