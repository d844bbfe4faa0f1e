package sun.util.locale.provider;

import sun.util.resources.provider.NonBaseLocaleDataMetaInfo$Patch;

class JRELocaleProviderAdapter$Patch {
    /** It needs no service loader. */
    private static String createSupportedLocaleString(String category) {
        String others = NonBaseLocaleDataMetaInfo$Patch.getSupportedLocaleString(category);
        return BaseLocaleDataMetaInfo.getSupportedLocaleString(category) + ' ' + (others == null ? "" : others);
    }
}
