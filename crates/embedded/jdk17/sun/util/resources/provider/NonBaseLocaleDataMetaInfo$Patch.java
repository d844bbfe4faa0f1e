package sun.util.resources.provider;

/** Only names the class of jdk.localedata. */
public class NonBaseLocaleDataMetaInfo$Patch {
    public static native String getSupportedLocaleString(String category);
}
