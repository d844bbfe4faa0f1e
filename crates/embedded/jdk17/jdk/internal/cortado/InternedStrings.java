package jdk.internal.cortado;

import java.lang.ref.WeakReference;
import java.util.WeakHashMap;

/** The pool behind {@code String.intern}: the program's literals, and a weak table of the rest. */
public final class InternedStrings {
    private static final WeakHashMap<String, WeakReference<String>> POOL = new WeakHashMap<>();

    private InternedStrings() {}

    public static synchronized String intern(String text) {
        WeakReference<String> entry = POOL.get(text);
        String interned = entry == null ? null : entry.get();
        if (interned == null) {
            interned = literal(text);
            POOL.put(interned, new WeakReference<>(interned));
        }
        return interned;
    }

    /** The literal that equals the text, or else the text. */
    private static String literal(String text) {
        String[] literals = Intrinsics.image().strings;
        for (int low = 0, high = literals.length; low < high; ) {
            int middle = (low + high) >>> 1;
            int order = literals[middle].compareTo(text);
            if (order == 0) {
                return literals[middle];
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return text;
    }
}
