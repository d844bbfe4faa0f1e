package sun.util.resources;

import java.util.Locale;

abstract class Bundles$Patch {
    static {
        int none = 0;
    }

    /** The name with the other code of a language that has two. It needs no regular expressions. */
    public static String toOtherBundleName(String baseName, String bundleName, Locale locale) {
        String language = locale.getLanguage();
        String other = switch (language) {
            case "he" -> "iw";
            case "iw" -> "he";
            case "id" -> "in";
            case "in" -> "id";
            case "yi" -> "ji";
            case "ji" -> "yi";
            default -> null;
        };
        String simpleName = baseName.substring(baseName.lastIndexOf('.') + 1);
        int start = bundleName.lastIndexOf(simpleName) + simpleName.length();
        if (other == null || !bundleName.concat("_").startsWith('_' + language + '_', start)) {
            return bundleName;
        }
        return bundleName.substring(0, start + 1) + other + bundleName.substring(start + 1 + language.length());
    }
}
