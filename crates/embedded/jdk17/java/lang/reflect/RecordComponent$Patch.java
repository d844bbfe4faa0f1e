package java.lang.reflect;

import java.util.Map;
import jdk.internal.cortado.Support;

public final class RecordComponent$Patch {
    private Class<?> clazz;
    private String name;
    private Class<?> type;
    private Method accessor;
    private String signature;

    public static RecordComponent create(
            Class<?> owner, String name, Class<?> type, Method accessor, String signature) {
        RecordComponent$Patch component = new RecordComponent$Patch();
        component.clazz = owner;
        component.name = name;
        component.type = type;
        component.accessor = accessor;
        component.signature = signature;
        return (RecordComponent) (Object) component;
    }

    private Map<?, ?> declaredAnnotations() {
        throw Support.unsupported("reading the annotations of a record's components");
    }
}
