import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** `Sizes JAR...` prints a line for each jar: the sum of `code_length`, and the bytes of its classes. */
public final class Sizes {
    public static void main(String[] args) throws IOException {
        for (String path : args) {
            long code = 0, bytes = 0;
            try (ZipFile jar = new ZipFile(path)) {
                for (ZipEntry entry : Collections.list(jar.entries())) {
                    if (!entry.getName().endsWith(".class")) continue;
                    byte[] file = jar.getInputStream(entry).readAllBytes();
                    bytes += file.length;
                    code += codeLength(ByteBuffer.wrap(file));
                }
            }
            System.out.println(code + " " + bytes);
        }
    }

    private static long codeLength(ByteBuffer in) {
        skip(in, 8);
        boolean[] isCode = readPool(in);
        skip(in, 6);
        skip(in, 2 * in.getChar());
        long total = 0;
        for (int table = 0; table < 2; table++) {
            for (int members = in.getChar(); members > 0; members--) {
                skip(in, 6);
                for (int attributes = in.getChar(); attributes > 0; attributes--) {
                    int name = in.getChar(), length = in.getInt();
                    if (isCode[name]) total += in.getInt(in.position() + 4);
                    skip(in, length);
                }
            }
        }
        return total;
    }

    /** Returns which entries are the text "Code". */
    private static boolean[] readPool(ByteBuffer in) {
        boolean[] isCode = new boolean[in.getChar()];
        for (int index = 1; index < isCode.length; index++) {
            switch (in.get()) {
                case 1 -> {
                    int length = in.getChar();
                    String text = new String(in.array(), in.position(), length, StandardCharsets.ISO_8859_1);
                    isCode[index] = text.equals("Code");
                    skip(in, length);
                }
                case 5, 6 -> {
                    skip(in, 8);
                    index++;
                }
                case 7, 8, 16, 19, 20 -> skip(in, 2);
                case 15 -> skip(in, 3);
                default -> skip(in, 4);
            }
        }
        return isCode;
    }

    private static void skip(ByteBuffer in, int count) {
        in.position(in.position() + count);
    }
}
