package com.sun.management.internal;

import java.lang.management.MemoryManagerMXBean$Patch;

/** Single collections are not recorded, so there is no last one to describe, and no notification. */
public class GarbageCollectorExtImpl$Patch implements MemoryManagerMXBean$Patch {
    /** Stands for the JDK's constructor. */
    public GarbageCollectorExtImpl$Patch(String name) {}

    public com.sun.management.GcInfo$Patch getLastGcInfo() {
        return null;
    }

    private void setNotificationEnabled(com.sun.management.GarbageCollectorMXBean$Patch bean, boolean isEnabled) {}
}
