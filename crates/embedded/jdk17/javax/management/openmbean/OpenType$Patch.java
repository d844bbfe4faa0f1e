package javax.management.openmbean;

/** Lets another patch name the class. */
public class OpenType$Patch {}
