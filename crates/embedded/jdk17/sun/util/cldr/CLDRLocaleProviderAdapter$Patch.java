package sun.util.cldr;

import sun.util.locale.provider.JRELocaleProviderAdapter;
import sun.util.locale.provider.LocaleDataMetaInfo;
import sun.util.resources.cldr.provider.CLDRLocaleDataMetaInfo$Patch;

class CLDRLocaleProviderAdapter$Patch extends JRELocaleProviderAdapter {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private final LocaleDataMetaInfo nonBaseMetaInfo;

    /** It needs no service loader. */
    public CLDRLocaleProviderAdapter$Patch() {
        nonBaseMetaInfo = (LocaleDataMetaInfo) new CLDRLocaleDataMetaInfo$Patch();
    }
}
