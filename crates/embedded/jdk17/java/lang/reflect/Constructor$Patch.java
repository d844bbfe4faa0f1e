package java.lang.reflect;

import java.lang.annotation.Annotation;
import jdk.internal.cortado.Annotations;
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

    static int slotOf(Constructor<?> constructor) {
        return ((Constructor$Patch) (Object) constructor).slot;
    }

    private ConstructorAccessor acquireConstructorAccessor() {
        ConstructorAccessor accessor = new Invoker(clazz, slot, parameterTypes, void.class);
        ((Constructor<?>) (Object) this).setConstructorAccessor(accessor);
        return accessor;
    }

    byte[] getAnnotationBytes() {
        return Annotations.of(clazz).attribute(slot, Annotations.DECLARED);
    }

    public Annotation[][] getParameterAnnotations() {
        byte[] attribute = Annotations.of(clazz).attribute(slot, Annotations.OF_PARAMETERS);
        return ((Executable) (Object) this).sharedGetParameterAnnotations(parameterTypes, attribute);
    }
}
