package java.lang.reflect;

import java.lang.annotation.Annotation;
import java.lang.annotation.AnnotationFormatError;
import java.nio.ByteBuffer;
import jdk.internal.cortado.Annotations;
import jdk.internal.cortado.Invoker;
import jdk.internal.reflect.MethodAccessor;
import sun.reflect.annotation.AnnotationParser;
import sun.reflect.annotation.AnnotationType;
import sun.reflect.annotation.ExceptionProxy;
import sun.reflect.annotation.TypeNotPresentExceptionProxy;

public final class Method$Patch {
    private Class<?> clazz;
    private int slot;
    private Class<?>[] parameterTypes;
    private Class<?> returnType;

    public static Method create(Class<?> owner, String name, Class<?>[] parameters, Class<?> result,
            Class<?>[] exceptions, int modifiers, int slot, String signature) {
        return new Method(owner, name, parameters, result, exceptions, modifiers, slot, signature, null, null, null);
    }

    public static int slotOf(Method method) {
        return ((Method$Patch) (Object) method).slot;
    }

    public static Invoker invoker(Method method) {
        Method$Patch self = (Method$Patch) (Object) method;
        return new Invoker(self.clazz, self.slot, self.parameterTypes, self.returnType);
    }

    private MethodAccessor acquireMethodAccessor() {
        MethodAccessor accessor = invoker((Method) (Object) this);
        ((Method) (Object) this).setMethodAccessor(accessor);
        return accessor;
    }

    byte[] getAnnotationBytes() {
        return Annotations.of(clazz).attribute(slot, Annotations.DECLARED);
    }

    public Annotation[][] getParameterAnnotations() {
        byte[] attribute = Annotations.of(clazz).attribute(slot, Annotations.OF_PARAMETERS);
        return ((Executable) (Object) this).sharedGetParameterAnnotations(parameterTypes, attribute);
    }

    public Object getDefaultValue() {
        Annotations annotations = Annotations.of(clazz);
        byte[] attribute = annotations.attribute(slot, Annotations.DEFAULT);
        if (attribute == null) {
            return null;
        }
        Class<?> type = AnnotationType.invocationHandlerReturnType(returnType);
        Object value = AnnotationParser.parseMemberValue(type, ByteBuffer.wrap(attribute), annotations, clazz);
        if (value instanceof TypeNotPresentExceptionProxy missing) {
            throw new TypeNotPresentException(missing.typeName(), missing.getCause());
        } else if (value instanceof ExceptionProxy) {
            throw new AnnotationFormatError("Invalid default: " + this);
        }
        return value;
    }
}
