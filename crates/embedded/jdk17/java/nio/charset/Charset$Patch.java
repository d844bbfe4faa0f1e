package java.nio.charset;

import java.nio.charset.spi.CharsetProvider;
import java.util.Iterator;
import java.util.Map;
import jdk.internal.cortado.Intrinsics;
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

    /** Only availableCharsets calls this, so only its users get the large tables. */
    private static void put(Iterator<Charset> charsets, Map<String, Charset> byName) {
        Intrinsics.keep("sun.nio.cs.Big5");
        Intrinsics.keep("sun.nio.cs.Big5_HKSCS");
        Intrinsics.keep("sun.nio.cs.Big5_Solaris");
        Intrinsics.keep("sun.nio.cs.EUC_CN");
        Intrinsics.keep("sun.nio.cs.EUC_JP");
        Intrinsics.keep("sun.nio.cs.EUC_JP_LINUX");
        Intrinsics.keep("sun.nio.cs.EUC_JP_Open");
        Intrinsics.keep("sun.nio.cs.EUC_KR");
        Intrinsics.keep("sun.nio.cs.EUC_TW");
        Intrinsics.keep("sun.nio.cs.GB18030");
        Intrinsics.keep("sun.nio.cs.GBK");
        Intrinsics.keep("sun.nio.cs.JIS_X_0201");
        Intrinsics.keep("sun.nio.cs.JIS_X_0208");
        Intrinsics.keep("sun.nio.cs.JIS_X_0212");
        Intrinsics.keep("sun.nio.cs.Johab");
        Intrinsics.keep("sun.nio.cs.MS932");
        Intrinsics.keep("sun.nio.cs.PCK");
        Intrinsics.keep("sun.nio.cs.SJIS");
        while (charsets.hasNext()) {
            Charset charset = charsets.next();
            byName.putIfAbsent(charset.name(), charset);
        }
    }

    /** The module jdk.charsets is not compiled in. */
    private static Charset lookupExtendedCharset(String name) {
        return null;
    }
}
