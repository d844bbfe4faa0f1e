package sun.management;

/** Lets other patches name the interface. */
public interface VMManagement$Patch {}
