package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import jdk.internal.cortado.Support;

class AnnotationType$Patch {
    public static AnnotationType getInstance(Class<? extends Annotation> annotationClass) {
        throw Support.unsupported("reading annotations");
    }
}
