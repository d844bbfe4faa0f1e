package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.util.Map;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.misc.Unsafe;

/** Stands where the JVM has a proxy. For each type of annotation the compiler makes a subclass with its elements. */
public abstract class AnnotationInstance implements Annotation {
    private Class<? extends Annotation> type;
    private AnnotationInvocationHandler handler;

    static Annotation create(Class<? extends Annotation> type, Map<String, Object> values) {
        Class<?> implementation = Class$Patch.of(type).annotationClass;
        if (implementation == null) {
            throw ImageClasses.notCompiled("the annotation " + type.getName(), type.getName(), " { *; }");
        }
        try {
            AnnotationInstance instance = (AnnotationInstance) Unsafe.getUnsafe().allocateInstance(implementation);
            instance.type = type;
            instance.handler = new AnnotationInvocationHandler(type, values);
            return instance;
        } catch (InstantiationException e) {
            throw new InternalError(e);
        }
    }

    protected final Object element(String name) {
        return forward(name, new Class<?>[0], null);
    }

    private Object forward(String name, Class<?>[] parameters, Object[] arguments) {
        try {
            return handler.invoke(this, type.getMethod(name, parameters), arguments);
        } catch (NoSuchMethodException e) {
            throw new InternalError(e);
        }
    }

    @Override
    public final Class<? extends Annotation> annotationType() {
        return type;
    }

    @Override
    public final boolean equals(Object other) {
        return (Boolean) forward("equals", new Class<?>[] {Object.class}, new Object[] {other});
    }

    @Override
    public final int hashCode() {
        return (Integer) element("hashCode");
    }

    @Override
    public final String toString() {
        return (String) element("toString");
    }
}
