package java.text;

class DecimalFormatSymbols$Patch {
    /** Without streams, which formatting a number would otherwise reach. */
    private char findNonFormatChar(String text, char fallback) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.getType(text.charAt(i)) != Character.FORMAT) {
                return text.charAt(i);
            }
        }
        return fallback;
    }
}
