package java.util;

/** Parses formats without a regular expression. */
final class Formatter$Patch {
    static {
        int none = 0;
    }

    private List<Object> parse(String format) {
        List<Object> parts = new ArrayList<>();
        for (int at = 0; at < format.length(); ) {
            int percent = format.indexOf('%', at);
            int end = percent < 0 ? format.length() : percent;
            if (end > at) {
                parts.add(new Formatter$FixedString$Patch(this, format, at, end));
            }
            if (percent < 0) {
                break;
            }
            if (percent + 1 == format.length()) {
                throw new UnknownFormatConversionException("%");
            }
            char first = format.charAt(percent + 1);
            boolean isPlain = Formatter$Conversion$Patch.isValid(first);
            var specifier = new Formatter$FormatSpecifier$Patch(this, isPlain ? first : 's');
            at = isPlain ? percent + 2 : specifier.read(format, percent + 1);
            parts.add(specifier);
        }
        return parts;
    }
}
