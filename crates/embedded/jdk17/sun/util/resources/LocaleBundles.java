package sun.util.resources;

import java.util.HashMap;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.function.Supplier;
import jdk.internal.access.JavaUtilResourceBundleAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.Support;

/** Chains and caches the bundles of the locales whose data java.base has: the root, English and US English. */
final class LocaleBundles {
    private static final HashMap<String, ResourceBundle> CACHE = new HashMap<>();

    private LocaleBundles() {}

    /** A supplier is null if its locale adds nothing to its parent. */
    static synchronized ResourceBundle of(String baseName, Locale locale, Supplier<ResourceBundle> root,
            Supplier<ResourceBundle> english, Supplier<ResourceBundle> us) {
        String language = locale.getLanguage();
        String country = locale.getCountry();
        boolean isEnglish = language.equals("en");
        boolean isKnown = isEnglish ? country.isEmpty() || country.equals("US") : language.isEmpty();
        if (!isKnown || !locale.getVariant().isEmpty()) {
            throw Support.unsupported("the data of locales other than the root, English and US English");
        }
        ResourceBundle bundle = link(baseName, Locale.ROOT, root, null);
        if (isEnglish) {
            bundle = link(baseName, Locale.ENGLISH, english, bundle);
        }
        return isEnglish && !country.isEmpty() ? link(baseName, Locale.US, us, bundle) : bundle;
    }

    private static ResourceBundle link(
            String baseName, Locale locale, Supplier<ResourceBundle> supplier, ResourceBundle parent) {
        if (supplier == null) {
            return parent;
        }
        String key = baseName + '_' + locale.getLanguage() + locale.getCountry();
        ResourceBundle bundle = CACHE.get(key);
        if (bundle == null) {
            bundle = supplier.get();
            JavaUtilResourceBundleAccess access = SharedSecrets.getJavaUtilResourceBundleAccess();
            if (parent != null) {
                access.setParent(bundle, parent);
            }
            access.setLocale(bundle, locale);
            access.setName(bundle, baseName);
            CACHE.put(key, bundle);
        }
        return bundle;
    }
}
