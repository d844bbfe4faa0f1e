package java.lang.management;

/** Lets other patches name the interface. */
public interface MemoryMXBean$Patch {}
