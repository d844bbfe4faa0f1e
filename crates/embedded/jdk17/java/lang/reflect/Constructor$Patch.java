package java.lang.reflect;

import jdk.internal.cortado.Invoker;
import jdk.internal.reflect.ConstructorAccessor;

public final class Constructor$Patch {
    private Class<?> clazz;
    private int slot;
    private Class<?>[] parameterTypes;

    public static Constructor<?> create(
            Class<?> owner, Class<?>[] parameters, Class<?>[] exceptions, int modifiers, int slot, String signature) {
        return new Constructor<>(owner, parameters, exceptions, modifiers, slot, signature, null, null);
    }

    private ConstructorAccessor acquireConstructorAccessor() {
        ConstructorAccessor accessor = new Invoker(clazz, slot, parameterTypes, void.class);
        ((Constructor<?>) (Object) this).setConstructorAccessor(accessor);
        return accessor;
    }
}
