package sun.reflect.annotation;

import java.lang.reflect.AnnotatedElement;
import jdk.internal.cortado.Support;
import jdk.internal.reflect.ConstantPool;

final class TypeAnnotationParser$Patch {
    private static TypeAnnotation[] parseTypeAnnotations(
            byte[] annotations, ConstantPool pool, AnnotatedElement declaration, Class<?> container) {
        throw Support.unsupported("reading the annotations of types");
    }
}
