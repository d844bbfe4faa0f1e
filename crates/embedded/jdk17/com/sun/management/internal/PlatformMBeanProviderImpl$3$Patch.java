package com.sun.management.internal;

/** The component for the operating system. */
class PlatformMBeanProviderImpl$3$Patch {
    PlatformMBeanProviderImpl$3$Patch(PlatformMBeanProviderImpl$Patch outer) {}
}
