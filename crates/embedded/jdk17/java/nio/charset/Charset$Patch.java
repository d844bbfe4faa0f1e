package java.nio.charset;

import java.nio.charset.spi.CharsetProvider;
import jdk.internal.cortado.SystemProperties;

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

    /** The module jdk.charsets is not compiled in. */
    private static Charset lookupExtendedCharset(String name) {
        return null;
    }
}
