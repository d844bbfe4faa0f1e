package cortado.backports;

import java.util.Arrays;

@Of("java/lang/String")
final class Strings {
    @Below(26)
    static String join(CharSequence delimiter, CharSequence[] parts) {
        return join(delimiter, Arrays.asList(parts));
    }

    @Below(26)
    static String join(CharSequence delimiter, Iterable<? extends CharSequence> parts) {
        String between = delimiter.toString();
        String before = "";
        StringBuilder result = new StringBuilder();
        for (CharSequence part : parts) {
            result.append(before).append(String.valueOf(part));
            before = between;
        }
        return result.toString();
    }

    @Below(33)
    static String repeat(String text, int count) {
        long length = (long) text.length() * count;
        if (count < 0) {
            throw new IllegalArgumentException("count is negative: " + count);
        }
        if (count == 1) {
            return text;
        }
        if (length > Integer.MAX_VALUE) {
            throw new OutOfMemoryError("Required length exceeds implementation limit");
        }
        StringBuilder result = new StringBuilder((int) length);
        while (result.length() < length) {
            result.append(text);
        }
        return result.toString();
    }

    @Below(33)
    static boolean isBlank(String text) {
        return stripTrailing(text).isEmpty();
    }

    @Below(33)
    static String strip(String text) {
        return stripLeading(stripTrailing(text));
    }

    /** No white space is a pair of surrogates. */
    @Below(33)
    static String stripLeading(String text) {
        int start = 0;
        while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        return text.substring(start);
    }

    @Below(33)
    static String stripTrailing(String text) {
        int end = text.length();
        while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(0, end);
    }

    @Of("java/lang/CharSequence")
    @Below(34)
    static int compare(CharSequence a, CharSequence b) {
        int common = Math.min(a.length(), b.length());
        for (int i = 0; i < common; i++) {
            int difference = a.charAt(i) - b.charAt(i);
            if (difference != 0) {
                return difference;
            }
        }
        return a.length() - b.length();
    }

    static String slice(CharSequence text, int start, int end) {
        References.checkFromToIndex(start, end, text.length());
        return text.subSequence(start, end).toString();
    }
}
