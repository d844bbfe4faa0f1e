package sun.nio.cs.ext;

/** Only names the class of jdk.charsets. */
public class ExtendedCharsets$Patch {}
