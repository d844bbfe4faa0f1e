package java.lang.reflect;

import jdk.internal.cortado.Invoker;
import jdk.internal.cortado.Support;
import jdk.internal.reflect.MethodAccessor;

public final class Method$Patch {
    private Class<?> clazz;
    private int slot;
    private Class<?>[] parameterTypes;
    private Class<?> returnType;

    public static Method create(Class<?> owner, String name, Class<?>[] parameters, Class<?> result,
            Class<?>[] exceptions, int modifiers, int slot, String signature) {
        return new Method(owner, name, parameters, result, exceptions, modifiers, slot, signature, null, null, null);
    }

    private MethodAccessor acquireMethodAccessor() {
        MethodAccessor accessor = new Invoker(clazz, slot, parameterTypes, returnType);
        ((Method) (Object) this).setMethodAccessor(accessor);
        return accessor;
    }

    public Object getDefaultValue() {
        if (clazz.isAnnotation()) {
            throw Support.unsupported("reading annotations");
        }
        return null;
    }
}
