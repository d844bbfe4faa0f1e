package java.lang;

import java.util.Locale;

final class ConditionalSpecialCasing$Patch {
    private static native boolean isCased(int codePoint);

    /**
     * Whether the sigma at {@code index} is the last cased letter of a word, and not the first. Words are found
     * here, since a BreakIterator would bring the locale providers to every caller of toLowerCase.
     */
    private static boolean isFinalCased(String text, int index, Locale locale) {
        return wordHasCased(text, index, false) && !wordHasCased(text, index + 1, true);
    }

    private static boolean wordHasCased(String text, int start, boolean forward) {
        boolean afterPunctuation = false;
        for (int at = start; forward ? at < text.length() : at > 0; ) {
            int next = forward ? text.codePointAt(at) : text.codePointBefore(at);
            at += forward ? Character.charCount(next) : -Character.charCount(next);
            if (isCased(next)) {
                return true;
            }
            int type = Character.getType(next);
            // One mark of punctuation joins letters, but not digits.
            boolean joins = type == Character.DASH_PUNCTUATION
                    || type == Character.CONNECTOR_PUNCTUATION
                    || "'\".\u2027".indexOf(next) >= 0;
            boolean continues = Character.isLetter(next)
                    || type == Character.NON_SPACING_MARK
                    || type == Character.ENCLOSING_MARK
                    || type == Character.COMBINING_SPACING_MARK
                    || type == Character.FORMAT;
            if (!continues && (afterPunctuation || !joins && !Character.isDigit(next))) {
                return false;
            }
            afterPunctuation = joins;
        }
        return false;
    }
}
