package sun.nio.cs;

import java.nio.charset.Charset;
import java.util.Map;

/** Makes charsets without reflection. Those of East Asia, whose tables are large, must have been kept. */
class StandardCharsets$Patch {
    private native Map<String, String> aliasMap();

    private static native String toLower(String name);

    private native Map<String, String> classMap();

    private native Map<String, Charset> cache();

    /** It does not ask GB18030 for its edition, which would bring its tables along. */
    private String canonicalize(String name) {
        if (name.startsWith("gb18030-")) {
            boolean isOld = "2000".equals(jdk.internal.cortado.SystemProperties.initial("jdk.charset.GB18030"));
            return name.equals(isOld ? "gb18030-2000" : "gb18030-2022") ? "gb18030" : name;
        }
        String canonical = aliasMap().get(name);
        return canonical == null ? name : canonical;
    }

    private Charset lookup(String name) {
        // The names that environments give, for which no table is built.
        switch (name) {
            case "UTF-8":
                return UTF_8.INSTANCE;
            case "US-ASCII", "ANSI_X3.4-1968":
                return US_ASCII.INSTANCE;
            case "ISO-8859-1":
                return ISO_8859_1.INSTANCE;
            default:
        }
        String canonical = canonicalize(toLower(name));
        Charset charset = cache().get(canonical);
        if (charset == null && classMap().containsKey(canonical)) {
            charset = create(classMap().get(canonical));
            cache().put(canonical, charset);
        }
        return charset;
    }

    private static Charset create(String className) {
        return switch (className) {
            case "CESU_8" -> new CESU_8();
            case "UTF_16LE_BOM" -> new UTF_16LE_BOM();
            case "UTF_32" -> new UTF_32();
            case "UTF_32BE" -> new UTF_32BE();
            case "UTF_32BE_BOM" -> new UTF_32BE_BOM();
            case "UTF_32LE" -> new UTF_32LE();
            case "UTF_32LE_BOM" -> new UTF_32LE_BOM();
            case "IBM437" -> new IBM437();
            case "IBM737" -> new IBM737();
            case "IBM775" -> new IBM775();
            case "IBM850" -> new IBM850();
            case "IBM852" -> new IBM852();
            case "IBM855" -> new IBM855();
            case "IBM857" -> new IBM857();
            case "IBM858" -> new IBM858();
            case "IBM862" -> new IBM862();
            case "IBM866" -> new IBM866();
            case "IBM874" -> new IBM874();
            case "ISO_8859_2" -> new ISO_8859_2();
            case "ISO_8859_3" -> new ISO_8859_3();
            case "ISO_8859_4" -> new ISO_8859_4();
            case "ISO_8859_5" -> new ISO_8859_5();
            case "ISO_8859_6" -> new ISO_8859_6();
            case "ISO_8859_7" -> new ISO_8859_7();
            case "ISO_8859_8" -> new ISO_8859_8();
            case "ISO_8859_9" -> new ISO_8859_9();
            case "ISO_8859_11" -> new ISO_8859_11();
            case "ISO_8859_13" -> new ISO_8859_13();
            case "ISO_8859_15" -> new ISO_8859_15();
            case "ISO_8859_16" -> new ISO_8859_16();
            case "KOI8_R" -> new KOI8_R();
            case "KOI8_U" -> new KOI8_U();
            case "MS1250" -> new MS1250();
            case "MS1251" -> new MS1251();
            case "MS1252" -> new MS1252();
            case "MS1253" -> new MS1253();
            case "MS1254" -> new MS1254();
            case "MS1257" -> new MS1257();
            case "TIS_620" -> new TIS_620();
            default -> (Charset) jdk.internal.cortado.Invoker.instantiate("sun.nio.cs.".concat(className));
        };
    }
}
