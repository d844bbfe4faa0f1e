package java.lang;

import java.util.ArrayList;
import java.util.regex.Pattern;
import jdk.internal.cortado.InternedStrings;

public final class String$Patch {
    static final boolean COMPACT_STRINGS = true;

    public String intern() {
        return InternedStrings.intern((String) (Object) this);
    }

    /** Plain text needs no Pattern, which a gate leaves out if the program passes nothing else. */
    public String replaceAll(String regex, String replacement) {
        String target = plainText(regex);
        return target != null && replacement != null && replacement.indexOf('$') < 0 && replacement.indexOf('\\') < 0
                ? ((String) (Object) this).replace(target, replacement)
                : replaceByPattern(regex, replacement);
    }

    private String replaceByPattern(String regex, String replacement) {
        return Pattern.compile(regex).matcher((String) (Object) this).replaceAll(replacement);
    }

    public String[] split(String regex, int limit) {
        String separator = plainText(regex);
        if (separator == null) {
            return splitByPattern(regex, limit);
        }
        String text = (String) (Object) this;
        ArrayList<String> parts = new ArrayList<>();
        int start = 0;
        while (limit <= 0 || parts.size() + 1 < limit) {
            int end = separator.length() == 1 ? text.indexOf(separator.charAt(0), start) : text.indexOf(separator, start);
            if (end < 0) {
                break;
            }
            parts.add(text.substring(start, end));
            start = end + separator.length();
        }
        parts.add(text.substring(start));
        while (limit == 0 && start > 0 && !parts.isEmpty() && parts.get(parts.size() - 1).isEmpty()) {
            parts.remove(parts.size() - 1);
        }
        return parts.toArray(new String[parts.size()]);
    }

    private String[] splitByPattern(String regex, int limit) {
        return Pattern.compile(regex).split((String) (Object) this, limit);
    }

    /** The one text that a regular expression matches, if it has no operator or is one escaped mark, or else null. */
    private static String plainText(String regex) {
        if (regex.length() == 2 && regex.charAt(0) == '\\') {
            char mark = regex.charAt(1);
            return mark < 0x80 && !Character.isLetterOrDigit(mark) ? regex.substring(1) : null;
        }
        for (int i = 0; i < regex.length(); i++) {
            if (".$|()[{^?*+\\".indexOf(regex.charAt(i)) >= 0 || Character.isSurrogate(regex.charAt(i))) {
                return null;
            }
        }
        return regex.isEmpty() ? null : regex;
    }

    static int decodeASCII(byte[] source, int start, char[] target, int targetStart, int count) {
        int length = StringCoding$Patch.asciiLength(source, start, count);
        StringLatin1.inflate(source, start, target, targetStart, length);
        return length;
    }

    /** Decodes what the runtime wrote, which is well formed, with no Charset. It reads modified UTF-8 too. */
    public static String fromUtf8(byte[] bytes) {
        StringBuilder text = new StringBuilder(bytes.length);
        for (int i = 0; i < bytes.length; ) {
            int first = bytes[i++];
            int following = first >= 0 ? 0 : first < (byte) 0xe0 ? 1 : first < (byte) 0xf0 ? 2 : 3;
            int codePoint = following == 0 ? first : first & (0x3f >> following);
            for (; following > 0; following--) {
                codePoint = codePoint << 6 | bytes[i++] & 0x3f;
            }
            // appendCodePoint would bring in String.format, for a message.
            if (codePoint > Character.MAX_VALUE) {
                text.append(Character.highSurrogate(codePoint));
                codePoint = Character.lowSurrogate(codePoint);
            }
            text.append((char) codePoint);
        }
        return text.toString();
    }
}
