package sun.reflect.generics.reflectiveObjects;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedType;
import jdk.internal.cortado.Support;

class TypeVariableImpl$Patch {
    public Annotation[] getAnnotations() {
        throw Support.unsupported("reading the annotations of types");
    }

    public AnnotatedType[] getAnnotatedBounds() {
        throw Support.unsupported("reading the annotations of types");
    }
}
