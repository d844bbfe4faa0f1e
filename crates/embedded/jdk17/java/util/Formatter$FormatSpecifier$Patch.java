package java.util;

class Formatter$FormatSpecifier$Patch {
    private Formatter this$0;
    private Formatter$Flags$Patch f;
    private boolean dt;
    private char c;

    Formatter$FormatSpecifier$Patch(Formatter$Patch outer, char conversion) {}

    /** Reads {@code [index$][flags][width][.precision][t]conversion}, and returns where it ends. */
    int read(String format, int start) {
        int indexEnd = skipDigits(format, start);
        int flags = indexEnd > start && charAt(format, indexEnd) == '$' ? indexEnd + 1 : start;
        int width = flags;
        while ("-#+ 0,(<".indexOf(charAt(format, width)) >= 0) {
            width++;
        }
        int precision = skipDigits(format, width);
        boolean hasPrecision = charAt(format, precision) == '.' && skipDigits(format, precision + 1) > precision + 1;
        int letters = hasPrecision ? skipDigits(format, precision + 1) : precision;
        char first = charAt(format, letters);
        if (!isConversion(first)) {
            throw new UnknownFormatConversionException(String.valueOf(format.charAt(start)));
        }
        index(format, flags > start ? start : -1, flags);
        flags(format, flags, width);
        width(format, precision > width ? width : -1, precision);
        precision(format, hasPrecision ? precision : -1, letters);
        dt = (first == 't' || first == 'T') && isConversion(charAt(format, letters + 1));
        if (dt && first == 'T') {
            f.add(Formatter$Flags$Patch.UPPERCASE);
        }
        int last = dt ? letters + 1 : letters;
        conversion(format.charAt(last));
        check();
        return last + 1;
    }

    private static char charAt(String text, int index) {
        return index < text.length() ? text.charAt(index) : '\0';
    }

    private static int skipDigits(String text, int start) {
        int end = start;
        while (charAt(text, end) >= '0' && charAt(text, end) <= '9') {
            end++;
        }
        return end;
    }

    private static boolean isConversion(char c) {
        return c == '%' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z';
    }

    private void check() {
        if (dt) {
            checkDateTime();
        } else if (Formatter$Conversion$Patch.isGeneral(c)) {
            checkGeneral();
        } else if (Formatter$Conversion$Patch.isCharacter(c)) {
            checkCharacter();
        } else if (Formatter$Conversion$Patch.isInteger(c)) {
            checkInteger();
        } else if (Formatter$Conversion$Patch.isFloat(c)) {
            checkFloat();
        } else {
            checkText();
        }
    }

    private char getZero(Locale locale) {
        return NumberSymbols.of(locale == null ? this$0.locale() : locale).zero;
    }

    /** Appends the digits of {@code number} from {@code start} on, with the locale's symbols. */
    private StringBuilder localizedMagnitude(
            StringBuilder target, CharSequence number, int start, Formatter$Flags$Patch flags, int width, Locale locale) {
        StringBuilder out = target == null ? new StringBuilder() : target;
        NumberSymbols symbols = NumberSymbols.of(locale);
        char zero = locale == null ? getZero(null) : symbols.zero;
        int groupSize = flags.contains(Formatter$Flags$Patch.GROUP) ? symbols.groupSize : 0;
        int first = out.length();
        int point = start;
        while (point < number.length() && number.charAt(point) != '.') {
            point++;
        }
        for (int i = start; i < number.length(); i++) {
            if (groupSize > 1 && i > start && i < point && (point - i) % groupSize == 0) {
                out.append(symbols.comma);
            }
            out.append(i == point ? symbols.point : (char) (number.charAt(i) - '0' + zero));
        }
        if (out.length() < width && flags.contains(Formatter$Flags$Patch.ZERO_PAD)) {
            out.insert(first, String.valueOf(zero).repeat(width - out.length()));
        }
        return out;
    }

    private native void index(String format, int start, int end);

    private native void flags(String format, int start, int end);

    private native void width(String format, int start, int end);

    private native void precision(String format, int start, int end);

    private native void conversion(char conversion);

    private native void checkDateTime();

    private native void checkGeneral();

    private native void checkCharacter();

    private native void checkInteger();

    private native void checkFloat();

    private native void checkText();
}
