package com.sun.management.internal;

import java.lang.management.ThreadMXBean$Patch;
import sun.management.VMManagement$Patch;

public class HotSpotThreadImpl$Patch implements ThreadMXBean$Patch {
    /** Stands for the JDK's constructor. */
    public HotSpotThreadImpl$Patch(VMManagement$Patch vm) {}
}
