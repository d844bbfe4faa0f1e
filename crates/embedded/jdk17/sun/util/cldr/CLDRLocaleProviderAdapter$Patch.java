package sun.util.cldr;

import sun.util.locale.provider.JRELocaleProviderAdapter;

class CLDRLocaleProviderAdapter$Patch extends JRELocaleProviderAdapter {
    static final boolean REPLACES_CONSTRUCTORS = true;

    /** It does not look for jdk.localedata. */
    public CLDRLocaleProviderAdapter$Patch() {}
}
