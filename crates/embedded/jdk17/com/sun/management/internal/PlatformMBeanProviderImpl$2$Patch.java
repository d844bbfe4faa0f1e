package com.sun.management.internal;

import java.util.Map;
import sun.management.ManagementFactoryHelper$Patch;

/** The component for threads. */
class PlatformMBeanProviderImpl$2$Patch {
    PlatformMBeanProviderImpl$2$Patch(PlatformMBeanProviderImpl$Patch outer) {}

    public Map<String, ?> nameToMBeanMap() {
        return Map.of("java.lang:type=Threading", ManagementFactoryHelper$Patch.getThreadMXBean());
    }
}
