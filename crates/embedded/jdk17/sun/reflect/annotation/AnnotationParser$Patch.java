package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.util.Map;

class AnnotationParser$Patch {
    public static Annotation annotationForMap(Class<? extends Annotation> type, Map<String, Object> values) {
        return AnnotationInstance.create(type, values);
    }
}
