package sun.util.resources;

import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.access.JavaUtilResourceBundleAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.Pack;

/** One family of the JDK's locale data, such as CLDR's names of currencies: makes, chains and caches its bundles. */
class LocaleBundles {
    private static final ResourceBundle.Control NAMING =
            ResourceBundle.Control.getControl(ResourceBundle.Control.FORMAT_DEFAULT);

    private final String baseName;
    private final String simpleName;
    private final Pack pack;
    /** By the locale that was asked for, or that the bundle has. */
    private final Map<Locale, SoftReference<ResourceBundle>> cache = new ConcurrentHashMap<>();

    LocaleBundles(String baseName, byte[] pack) {
        this.baseName = baseName;
        this.simpleName = baseName.substring(baseName.lastIndexOf('.') + 1);
        this.pack = new Pack(pack);
    }

    /** An instance of the class that the family's users expect. */
    ResourceBundle create(Object[][] contents) {
        return new OpenListResourceBundle() {
            @Override
            protected Object[][] getContents() {
                return contents;
            }
        };
    }

    /** The bundle of the closest locale that has one, with those of the others as its parents. */
    final ResourceBundle find(Locale locale) {
        ResourceBundle bundle = cached(locale);
        if (bundle != null) {
            return bundle;
        }
        List<Locale> candidates = LocaleData$LocaleDataStrategy$Patch.INSTANCE.getCandidateLocales(baseName, locale);
        for (int i = candidates.size() - 1; i >= 0; i--) {
            ResourceBundle closer = link(candidates.get(i), bundle);
            bundle = closer == null ? bundle : closer;
        }
        if (bundle == null) {
            throw new MissingResourceException(
                    "Can't find bundle for base name " + baseName + ", locale " + locale, baseName + '_' + locale, "");
        }
        return bundle;
    }

    /** The bundle of this very locale, or null. */
    final ResourceBundle link(Locale locale, ResourceBundle closestParent) {
        JavaUtilResourceBundleAccess access = SharedSecrets.getJavaUtilResourceBundleAccess();
        ResourceBundle bundle = cached(locale);
        if (bundle != null && access.getParent(bundle) == closestParent) {
            return bundle;
        }
        String name = NAMING.toBundleName(simpleName, locale);
        Object[][] contents = pack.contents(name);
        contents = contents == null ? pack.contents(Bundles.toOtherBundleName(simpleName, name, locale)) : contents;
        if (contents == null) {
            return null;
        }
        bundle = create(contents);
        Locale adopter = adopterOf(name);
        ResourceBundle parent = adopter == null ? closestParent : find(adopter);
        if (parent != null) {
            access.setParent(bundle, parent);
        }
        access.setLocale(bundle, locale);
        access.setName(bundle, baseName);
        cache.put(locale, new SoftReference<>(bundle));
        return bundle;
    }

    private ResourceBundle cached(Locale locale) {
        SoftReference<ResourceBundle> reference = cache.get(locale);
        return reference == null ? null : reference.get();
    }

    /** The locale that the constructor of one of COMPAT's bundles takes its parent from, or null. */
    private Locale adopterOf(String name) {
        if (baseName.contains(".cldr.") || simpleName.equals("JavaTimeSupplementary")) {
            return null;
        }
        return name.endsWith("_zh_HK") ? Locale.TAIWAN : name.equals("CurrencyNames_zh_SG") ? Locale.CHINA : null;
    }
}
