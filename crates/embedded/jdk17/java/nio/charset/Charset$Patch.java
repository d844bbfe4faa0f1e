package java.nio.charset;

import java.nio.charset.spi.CharsetProvider;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.SystemProperties;
import sun.nio.cs.ext.ExtendedCharsets$Patch;

public abstract class Charset$Patch {
    private static CharsetProvider standardProvider;
    private static volatile Charset defaultCharset;

    /** One of java.base's charsets, or null. */
    public static Charset standard(String name) {
        return standardProvider.charsetForName(name);
    }

    public static Charset defaultCharset() {
        if (defaultCharset == null) {
            Charset named = standard(SystemProperties.initial("file.encoding"));
            defaultCharset = named == null ? sun.nio.cs.UTF_8.INSTANCE : named;
        }
        return defaultCharset;
    }

    /** A gate makes this return null, and so leaves the large tables out, if only common charsets are asked for. */
    private static Charset lookupExtendedCharset(String name) {
        return Rare.EXTENDED.charsetForName(name);
    }

    public static SortedMap<String, Charset> availableCharsets() {
        SortedMap<String, Charset> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        put(standardProvider.charsets(), byName);
        put(Rare.EXTENDED.charsets(), byName);
        for (Iterator<CharsetProvider> others = providers(); others.hasNext(); ) {
            put(others.next().charsets(), byName);
        }
        return Collections.unmodifiableSortedMap(byName);
    }

    private static native Iterator<CharsetProvider> providers();

    private static native void put(Iterator<Charset> charsets, Map<String, Charset> byName);

    private static final class Rare {
        static final CharsetProvider EXTENDED = (CharsetProvider) (Object) new ExtendedCharsets$Patch();

        static {
            Intrinsics.keep("sun.nio.cs.*");
            Intrinsics.keep("sun.nio.cs.ext.*");
        }
    }
}
