package com.sun.management.internal;

/** The component for the collectors. */
class PlatformMBeanProviderImpl$1$Patch {
    PlatformMBeanProviderImpl$1$Patch(PlatformMBeanProviderImpl$Patch outer) {}
}
