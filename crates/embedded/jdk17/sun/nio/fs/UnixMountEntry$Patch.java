package sun.nio.fs;

import java.util.Arrays;

final class UnixMountEntry$Patch {
    private byte[] name;
    private byte[] dir;
    private byte[] fstype;
    private byte[] opts;

    /** From the fields of a line of fstab(5), with a character for each byte. */
    void fill(String[] fields) {
        name = unescape(fields[0]);
        dir = unescape(fields[1]);
        fstype = unescape(fields[2]);
        opts = unescape(fields[3]);
    }

    /** A backslash and three octal digits stand for a byte. */
    private static byte[] unescape(String field) {
        byte[] bytes = new byte[field.length()];
        int length = 0;
        for (int i = 0; i < field.length(); i++) {
            int b = field.charAt(i);
            if (b == '\\' && i + 3 < field.length()) {
                b = (field.charAt(++i) & 7) << 6 | (field.charAt(++i) & 7) << 3 | field.charAt(++i) & 7;
            }
            bytes[length++] = (byte) b;
        }
        return Arrays.copyOf(bytes, length);
    }
}
