package sun.util.resources;

import java.util.List;
import java.util.Locale;

/** Only names the JDK's class. */
class LocaleData$LocaleDataStrategy$Patch {
    static LocaleData$LocaleDataStrategy$Patch INSTANCE;

    public native List<Locale> getCandidateLocales(String baseName, Locale locale);
}
