package sun.util.resources.cldr.provider;

/** Only names the class of jdk.localedata. */
public class CLDRLocaleDataMetaInfo$Patch {}
