package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.util.Map;
import jdk.internal.cortado.Support;
import jdk.internal.reflect.ConstantPool;

/** The executable has no annotations, and each would be a proxy. */
class AnnotationParser$Patch {
    public static Map<Class<? extends Annotation>, Annotation> parseAnnotations(
            byte[] annotations, ConstantPool pool, Class<?> container) {
        throw Support.unsupported("reading annotations");
    }
}
