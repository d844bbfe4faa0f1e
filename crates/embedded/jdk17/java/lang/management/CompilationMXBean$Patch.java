package java.lang.management;

/** Lets another patch name the interface. */
public interface CompilationMXBean$Patch {}
