package sun.util.resources;

import java.util.Enumeration;
import java.util.ResourceBundle;
import jdk.internal.cortado.Intrinsics;

/** The tables and dictionaries of break iterators, under the keys by which another bundle names their files. */
final class BreakRules extends ResourceBundle {
    private static final String BASE = "java.base/sun/text/resources/";
    private static final String THAI = "jdk.localedata/sun/text/resources/ext/";

    private final ResourceBundle fileNames;

    BreakRules(ResourceBundle fileNames) {
        this.fileNames = fileNames;
    }

    @Override
    protected Object handleGetObject(String key) {
        return switch (fileNames.getString(key)) {
            case "CharacterBreakIteratorData" -> Intrinsics.jdkFile(BASE + "CharacterBreakIteratorData");
            case "LineBreakIteratorData" -> Intrinsics.jdkFile(BASE + "LineBreakIteratorData");
            case "SentenceBreakIteratorData" -> Intrinsics.jdkFile(BASE + "SentenceBreakIteratorData");
            case "WordBreakIteratorData" -> Intrinsics.jdkFile(BASE + "WordBreakIteratorData");
            case "LineBreakIteratorData_th" -> Intrinsics.jdkFile(THAI + "LineBreakIteratorData_th");
            case "WordBreakIteratorData_th" -> Intrinsics.jdkFile(THAI + "WordBreakIteratorData_th");
            case "thai_dict" -> Intrinsics.jdkFile(THAI + "thai_dict");
            default -> null;
        };
    }

    @Override
    public Enumeration<String> getKeys() {
        return fileNames.getKeys();
    }
}
