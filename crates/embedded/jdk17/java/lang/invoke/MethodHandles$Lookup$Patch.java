package java.lang.invoke;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import jdk.internal.cortado.Support;

final class MethodHandles$Lookup$Patch {
    private static final int TRUSTED = -1;

    static final MethodHandles$Lookup$Patch IMPL_LOOKUP = new MethodHandles$Lookup$Patch(Object.class, null, TRUSTED);
    static final MethodHandles$Lookup$Patch PUBLIC_LOOKUP =
            new MethodHandles$Lookup$Patch(Object.class, null, MethodHandles.Lookup.UNCONDITIONAL);

    private MethodHandles$Lookup$Patch(Class<?> lookupClass, Class<?> previous, int modes) {}

    public Class<?> ensureInitialized(Class<?> target) {
        if (target.isPrimitive() || target.isArray()) {
            String kind = target.isArray() ? " is an array class" : " is a primitive class";
            throw new IllegalArgumentException(target + kind);
        }
        Support.initialize(target);
        return target;
    }

    public VarHandle findVarHandle(Class<?> owner, String name, Class<?> type) {
        return new InertVarHandle();
    }

    public VarHandle findStaticVarHandle(Class<?> owner, String name, Class<?> type) {
        return new InertVarHandle();
    }

    public VarHandle unreflectVarHandle(Field field) {
        throw Support.unsupported("a VarHandle made from a Field");
    }

    public Class<?> defineClass(byte[] bytes) {
        throw Support.unsupported("defining a class at run time");
    }

    public MethodHandles.Lookup defineHiddenClass(
            byte[] bytes, boolean initialize, MethodHandles.Lookup.ClassOption... options) {
        throw Support.unsupported("defining a class at run time");
    }

    public MethodHandles.Lookup defineHiddenClassWithClassData(
            byte[] bytes, Object data, boolean initialize, MethodHandles.Lookup.ClassOption... options) {
        throw Support.unsupported("defining a class at run time");
    }

    public MethodHandle findStatic(Class<?> owner, String name, MethodType type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findVirtual(Class<?> owner, String name, MethodType type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findConstructor(Class<?> owner, MethodType type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findSpecial(Class<?> owner, String name, MethodType type, Class<?> caller) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findGetter(Class<?> owner, String name, Class<?> type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findSetter(Class<?> owner, String name, Class<?> type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findStaticGetter(Class<?> owner, String name, Class<?> type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle findStaticSetter(Class<?> owner, String name, Class<?> type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle bind(Object receiver, String name, MethodType type) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle unreflect(Method method) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle unreflectSpecial(Method method, Class<?> caller) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle unreflectConstructor(Constructor<?> constructor) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle unreflectGetter(Field field) {
        throw Support.unsupported("method handles");
    }

    public MethodHandle unreflectSetter(Field field) {
        throw Support.unsupported("method handles");
    }
}
