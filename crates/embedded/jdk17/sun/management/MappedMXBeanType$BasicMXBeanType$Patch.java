package sun.management;

import javax.management.openmbean.OpenType$Patch;

class MappedMXBeanType$BasicMXBeanType$Patch extends MappedMXBeanType$Patch {
    /** Stands for the JDK's constructor. */
    MappedMXBeanType$BasicMXBeanType$Patch(Class<?> type, OpenType$Patch openType) {}
}
