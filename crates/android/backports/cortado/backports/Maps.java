package cortado.backports;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

@Of("java/util/Map")
final class Maps {
    @Below(30)
    static <K, V> Map<K, V> of() {
        return fromPairs();
    }

    @Below(30)
    static <K, V> Map<K, V> of(K k0, V v0) {
        return fromPairs(k0, v0);
    }

    @Below(30)
    static <K, V> Map<K, V> of(K k0, V v0, K k1, V v1) {
        return fromPairs(k0, v0, k1, v1);
    }

    @Below(30)
    static <K, V> Map<K, V> of(K k0, V v0, K k1, V v1, K k2, V v2) {
        return fromPairs(k0, v0, k1, v1, k2, v2);
    }

    @Below(30)
    static <K, V> Map<K, V> of(K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3);
    }

    @Below(30)
    static <K, V> Map<K, V> of(K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3, k4, v4);
    }

    @Below(30)
    static <K, V> Map<K, V> of(K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3, k4, v4, k5, v5);
    }

    @Below(30)
    static <K, V> Map<K, V> of(
            K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6);
    }

    @Below(30)
    static <K, V> Map<K, V> of(
            K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6, K k7, V v7) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7);
    }

    @Below(30)
    static <K, V> Map<K, V> of(
            K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6, K k7, V v7,
            K k8, V v8) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7, k8, v8);
    }

    @Below(30)
    static <K, V> Map<K, V> of(
            K k0, V v0, K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6, K k7, V v7,
            K k8, V v8, K k9, V v9) {
        return fromPairs(k0, v0, k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7, k8, v8, k9, v9);
    }

    @Below(30)
    static <K, V> Map.Entry<K, V> entry(K key, V value) {
        return new AbstractMap.SimpleImmutableEntry<>(
                Objects.requireNonNull(key), Objects.requireNonNull(value));
    }

    @Below(30)
    static <K, V> Map<K, V> ofEntries(Map.Entry<? extends K, ? extends V>[] entries) {
        Object[] pairs = new Object[entries.length * 2];
        for (int i = 0; i < entries.length; i++) {
            pairs[2 * i] = entries[i].getKey();
            pairs[2 * i + 1] = entries[i].getValue();
        }
        return fromPairs(pairs);
    }

    @Below(31)
    static <K, V> Map<K, V> copyOf(Map<? extends K, ? extends V> map) {
        return ofEntries(map.entrySet().toArray(new Map.Entry[0]));
    }

    static <K, V> Map<K, V> fromPairs(Object... pairs) {
        Map<K, V> result = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            K key = (K) Objects.requireNonNull(pairs[i]);
            if (result.put(key, (V) Objects.requireNonNull(pairs[i + 1])) != null) {
                throw new IllegalArgumentException("duplicate key: " + key);
            }
        }
        return Collections.unmodifiableMap(result);
    }
}
