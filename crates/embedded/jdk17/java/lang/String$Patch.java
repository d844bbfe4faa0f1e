package java.lang;

import jdk.internal.cortado.InternedStrings;

public final class String$Patch {
    static final boolean COMPACT_STRINGS = true;

    public String intern() {
        return InternedStrings.intern((String) (Object) this);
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
