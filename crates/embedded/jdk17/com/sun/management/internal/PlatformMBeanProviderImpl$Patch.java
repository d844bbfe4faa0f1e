package com.sun.management.internal;

import java.util.List;

/** Without the beans for HotSpot's options and diagnostic commands. */
public final class PlatformMBeanProviderImpl$Patch {
    static {
        int none = 0;
    }

    private List<?> init() {
        return List.of(new PlatformMBeanProviderImpl$1$Patch(this), new PlatformMBeanProviderImpl$2$Patch(this),
                new PlatformMBeanProviderImpl$3$Patch(this));
    }

    private static java.lang.management.OperatingSystemMXBean$Patch getOperatingSystemMXBean() {
        return sun.management.ManagementFactoryHelper$Patch.getOperatingSystemMXBean();
    }
}
