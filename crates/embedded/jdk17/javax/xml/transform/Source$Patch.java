package javax.xml.transform;

/** Only names the interface of java.xml. */
public interface Source$Patch {}
