package sun.management;

import java.lang.reflect.Type;
import java.util.WeakHashMap;
import javax.management.openmbean.OpenType$Patch;
import jdk.internal.cortado.OpenTypes;

public class MappedMXBeanType$Patch {
    private static WeakHashMap<Type, MappedMXBeanType$Patch> convertedTypes;

    /** The class's initializer calls this, so it is reachable whenever a type is mapped. */
    static synchronized MappedMXBeanType$Patch newBasicType(Class<?> type, OpenType$Patch openType)
            throws ClassNotFoundException {
        if (convertedTypes.isEmpty()) {
            OpenTypes.compileIn();
        }
        MappedMXBeanType$Patch mapped = new MappedMXBeanType$BasicMXBeanType$Patch(type, openType);
        convertedTypes.put(type, mapped);
        return mapped;
    }
}
