package jdk.internal.cortado;

import java.nio.charset.Charset;
import java.nio.charset.Charset$Patch;
import sun.nio.cs.UTF_8;

/** The machine, the user and the locale. It works before there are system properties. */
public final class Platform {
    // Indices into facts(). Each locale is a language, a script and a country, empty where unknown.
    private static final int USER = 0;
    private static final int HOME = 1;
    private static final int KERNEL = 2;
    private static final int ARCHITECTURE = 3;
    private static final int WORD_SIZE = 4;
    private static final int ENCODING = 5;
    private static final int DISPLAY_LOCALE = 6;
    private static final int FORMAT_LOCALE = 9;

    // Threads that race to fill these compute the same values.
    private static volatile Object[] facts;
    private static volatile Charset charset;

    private Platform() {}

    private static native Object[] facts();

    private static String fact(int index) {
        if (facts == null) {
            facts = facts();
        }
        return decode((byte[]) facts[index]);
    }

    /** Names and values, alternating, of the system properties that depend on where the program runs. */
    public static String[] properties() {
        String encoding = fact(ENCODING);
        String[] known = {
            "file.separator", "/",
            "path.separator", ":",
            "line.separator", "\n",
            "java.io.tmpdir", "/tmp",
            "os.name", "Linux",
            "os.version", fact(KERNEL),
            "os.arch", fact(ARCHITECTURE),
            "sun.arch.data.model", fact(WORD_SIZE),
            "sun.cpu.endian", "little",
            "sun.io.unicode.encoding", "UnicodeLittle",
            "file.encoding", encoding,
            "native.encoding", encoding,
            "sun.jnu.encoding", encoding,
            "sun.stdout.encoding", Posix.isTerminal(1) ? encoding : "",
            "sun.stderr.encoding", Posix.isTerminal(2) ? encoding : "",
            "user.name", fact(USER),
            "user.home", fact(HOME),
            "user.dir", workingDirectory(),
            "user.language", fact(DISPLAY_LOCALE),
            "user.script", fact(DISPLAY_LOCALE + 1),
            "user.country", fact(DISPLAY_LOCALE + 2),
            "user.language.format", formatIfDifferent(0),
            "user.script.format", formatIfDifferent(1),
            "user.country.format", formatIfDifferent(2),
        };
        int count = 0;
        for (int i = 0; i < known.length; i += 2) {
            if (!known[i + 1].isEmpty()) {
                known[count++] = known[i];
                known[count++] = known[i + 1];
            }
        }
        String[] properties = new String[count];
        System.arraycopy(known, 0, properties, 0, count);
        return properties;
    }

    private static String formatIfDifferent(int part) {
        String format = fact(FORMAT_LOCALE + part);
        return format.equals(fact(DISPLAY_LOCALE + part)) ? "" : format;
    }

    private static String workingDirectory() {
        byte[] out = new byte[Posix.PATH_MAX];
        int length = Posix.workingDirectory(out);
        // It may have been deleted, which matters only to a program that uses relative paths.
        return length < 0 ? "/proc/self/cwd" : Posix.name(out, length);
    }

    private static Charset charset() {
        if (charset == null) {
            Charset named = Charset$Patch.standard(fact(ENCODING));
            charset = named == null ? UTF_8.INSTANCE : named;
        }
        return charset;
    }

    /** Decodes a path, an argument or the like. */
    @SuppressWarnings("deprecation")
    public static String decode(byte[] bytes) {
        for (byte b : bytes) {
            if (b < 0) {
                return new String(bytes, charset());
            }
        }
        return new String(bytes, 0);
    }

    public static byte[] encode(String text) {
        byte[] bytes = new byte[text.length()];
        for (int i = 0; i < bytes.length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                return text.getBytes(charset());
            }
            bytes[i] = (byte) c;
        }
        return bytes;
    }

    public static UnsatisfiedLinkError noLibrary(String name) {
        return new UnsatisfiedLinkError(
                "cannot load ".concat(name).concat(": JNI libraries are not supported by cortado native"));
    }
}
