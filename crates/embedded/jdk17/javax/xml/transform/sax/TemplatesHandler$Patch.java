package javax.xml.transform.sax;

/** Only names the interface of java.xml. */
public interface TemplatesHandler$Patch {}
