package java.lang.reflect;

import java.lang.annotation.Annotation;
import java.util.Map;
import jdk.internal.cortado.Annotations;
import sun.reflect.annotation.AnnotationParser;
import sun.reflect.annotation.TypeAnnotation;
import sun.reflect.annotation.TypeAnnotationParser;

public final class RecordComponent$Patch {
    private Class<?> clazz;
    private String name;
    private Class<?> type;
    private Method accessor;
    private String signature;
    private volatile Map<Class<? extends Annotation>, Annotation> declaredAnnotations;
    /** That of its field. */
    private int slot;

    public static RecordComponent create(
            Class<?> owner, String name, Class<?> type, Method accessor, String signature, int slot) {
        RecordComponent$Patch component = new RecordComponent$Patch();
        component.clazz = owner;
        component.name = name;
        component.type = type;
        component.accessor = accessor;
        component.signature = signature;
        component.slot = slot;
        return (RecordComponent) (Object) component;
    }

    private Map<Class<? extends Annotation>, Annotation> declaredAnnotations() {
        if (declaredAnnotations == null) {
            Annotations annotations = Annotations.of(clazz);
            byte[] attribute = annotations.attribute(slot, Annotations.OF_COMPONENT);
            declaredAnnotations = AnnotationParser.parseAnnotations(attribute, annotations, clazz);
        }
        return declaredAnnotations;
    }

    public AnnotatedType getAnnotatedType() {
        Annotations annotations = Annotations.of(clazz);
        RecordComponent self = (RecordComponent) (Object) this;
        return TypeAnnotationParser.buildAnnotatedType(annotations.attribute(slot, Annotations.OF_COMPONENT_TYPES),
                annotations, self, clazz, self.getGenericType(), TypeAnnotation.TypeAnnotationTarget.FIELD);
    }
}
