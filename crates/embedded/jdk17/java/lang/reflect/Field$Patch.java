package java.lang.reflect;

import java.lang.annotation.Annotation;
import java.util.Map;
import jdk.internal.cortado.Annotations;
import sun.reflect.annotation.AnnotationParser;

public final class Field$Patch {
    private Class<?> clazz;
    private int slot;
    private Field$Patch root;
    private volatile Map<Class<? extends Annotation>, Annotation> declaredAnnotations;

    public static Field create(
            Class<?> owner, String name, Class<?> type, int modifiers, boolean trusted, int slot, String signature) {
        return new Field(owner, name, type, modifiers, trusted, slot, signature, null);
    }

    /** The attribute is fetched only now, so that only programs that read annotations hold any. */
    private Map<Class<? extends Annotation>, Annotation> declaredAnnotations() {
        if (root != null) {
            return root.declaredAnnotations();
        }
        if (declaredAnnotations == null) {
            Annotations annotations = Annotations.of(clazz);
            byte[] attribute = annotations.attribute(slot, Annotations.DECLARED);
            declaredAnnotations = AnnotationParser.parseAnnotations(attribute, annotations, clazz);
        }
        return declaredAnnotations;
    }

    private byte[] getTypeAnnotationBytes0() {
        return Annotations.of(clazz).attribute(slot, Annotations.OF_TYPES);
    }
}
