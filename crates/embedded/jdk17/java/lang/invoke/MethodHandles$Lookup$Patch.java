package java.lang.invoke;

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

    private MethodHandle maybeBindCaller(MemberName method, MethodHandle handle, MethodHandles.Lookup caller) {
        return handle;
    }
}
