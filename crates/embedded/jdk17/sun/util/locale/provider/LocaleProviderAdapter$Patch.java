package sun.util.locale.provider;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import sun.util.cldr.CLDRLocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter.Type;

/** The providers are the default ones, CLDR and then JRE, whatever java.locale.providers says. */
abstract class LocaleProviderAdapter$Patch {
    private static final List<Type> adapterPreference = List.of(Type.CLDR, Type.JRE);
    private static final Map<Type, LocaleProviderAdapter> adapterInstances = new ConcurrentHashMap<>();
    static volatile Type defaultLocaleProviderAdapter = Type.CLDR;
    private static final ConcurrentMap<?, ?> adapterCache = new ConcurrentHashMap<>();

    public static LocaleProviderAdapter forType(Type type) {
        if (!adapterInstances.containsKey(type)) {
            adapterInstances.putIfAbsent(type, create(type));
        }
        return adapterInstances.get(type);
    }

    private static LocaleProviderAdapter create(Type type) {
        if (type == Type.CLDR) {
            return new CLDRLocaleProviderAdapter();
        }
        return type == Type.JRE ? new JRELocaleProviderAdapter() : new FallbackLocaleProviderAdapter();
    }
}
