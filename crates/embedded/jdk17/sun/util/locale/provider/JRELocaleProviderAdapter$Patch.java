package sun.util.locale.provider;

class JRELocaleProviderAdapter$Patch {
    private static String createSupportedLocaleString(String category) {
        return BaseLocaleDataMetaInfo.getSupportedLocaleString(category);
    }
}
