package sun.util.locale.provider;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import sun.util.cldr.CLDRLocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter.Type;

/** Chooses and makes the adapters without reflection, regular expressions or logging. */
abstract class LocaleProviderAdapter$Patch {
    private static final List<Type> adapterPreference;
    private static final Map<Type, LocaleProviderAdapter> adapterInstances = new ConcurrentHashMap<>();
    static volatile Type defaultLocaleProviderAdapter = Type.CLDR;
    private static final ConcurrentMap<?, ?> adapterCache = new ConcurrentHashMap<>();

    static {
        List<Type> types = typesIn(System.getProperty("java.locale.providers", ""));
        if (types.isEmpty()) {
            types.add(Type.CLDR);
            types.add(Type.JRE);
        } else if (!types.contains(Type.CLDR) && !types.contains(Type.JRE)) {
            types.add(Type.FALLBACK);
            defaultLocaleProviderAdapter = Type.FALLBACK;
        }
        adapterPreference = Collections.unmodifiableList(types);
    }

    private static List<Type> typesIn(String list) {
        List<Type> types = new ArrayList<>();
        for (StringTokenizer names = new StringTokenizer(list, ","); names.hasMoreTokens(); ) {
            String name = names.nextToken().trim();
            Type named = name.equalsIgnoreCase("COMPAT") ? Type.JRE : null;
            for (Type type : Type.values()) {
                named = type.name().equalsIgnoreCase(name) ? type : named;
            }
            if (named == null) {
                System.err.println("INFO: Invalid locale provider adapter \"" + name + "\" ignored.");
            } else if (!types.contains(named)) {
                types.add(named);
            }
        }
        return types;
    }

    public static LocaleProviderAdapter forType(Type type) {
        if (!adapterInstances.containsKey(type)) {
            adapterInstances.putIfAbsent(type, create(type));
        }
        return adapterInstances.get(type);
    }

    private static LocaleProviderAdapter create(Type type) {
        return switch (type) {
            case CLDR -> new CLDRLocaleProviderAdapter();
            case JRE -> new JRELocaleProviderAdapter();
            case SPI -> new SPILocaleProviderAdapter();
            case HOST -> new HostLocaleProviderAdapter();
            case FALLBACK -> new FallbackLocaleProviderAdapter();
        };
    }
}
