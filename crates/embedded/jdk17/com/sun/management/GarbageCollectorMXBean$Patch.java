package com.sun.management;

/** Lets another patch name the interface. */
public interface GarbageCollectorMXBean$Patch {}
