package cortado.launcher;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.zip.CRC32;

/** Unpacks the binary that this jar carries. {@code integrations/build} writes {@code Packed}, which describes it. */
public final class Binary {
    /** It names another binary. */
    public static final String VARIABLE = "CORTADO_BINARY";

    private static final String PRIVATE = "rwx------";

    private static File temporary;

    private Binary() {}

    /** Returns the copy in the user's cache, or else one that lasts as long as this JVM. */
    public static synchronized File unpacked() throws IOException {
        String system = System.getProperty("os.name") + " " + System.getProperty("os.arch");
        if (!system.equals(Packed.SYSTEM)) {
            throw new IOException(
                    "this jar's binary is for " + Packed.SYSTEM + ", not " + system + "; name another with " + VARIABLE);
        }
        File cached = cached();
        return cached != null ? cached : temporary();
    }

    /** Returns null if the cache cannot hold a program, as in a sandbox. */
    private static File cached() {
        File folder = cacheFolder();
        if (folder == null) {
            return null;
        }
        File file = new File(folder, "cortado-" + Packed.DIGEST);
        try {
            if (!folder.isDirectory()) {
                Files.createDirectories(
                        folder.toPath(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(PRIVATE)));
            }
            if (!isPrivate(folder.toPath())) {
                return null;
            }
            if (file.length() != Packed.SIZE) {
                unpack(file);
            }
        } catch (IOException error) {
            // If the cause is not the folder, the temporary copy reports it.
            return null;
        }
        return file.canExecute() ? file : null;
    }

    private static File temporary() throws IOException {
        if (temporary == null || !temporary.exists()) {
            File folder = Files.createTempDirectory("cortado").toFile();
            temporary = new File(folder, "cortado");
            folder.deleteOnExit();
            temporary.deleteOnExit();
            unpack(temporary);
        }
        return temporary;
    }

    private static File cacheFolder() {
        String cache = System.getenv("XDG_CACHE_HOME");
        if (cache == null || !cache.startsWith("/")) {
            String home = System.getenv("HOME");
            cache = (home == null || home.isEmpty() ? System.getProperty("user.home") : home) + "/.cache";
        }
        // A user whom the system does not list has the home "?".
        return cache.startsWith("/") && isEncodable(cache) ? new File(cache, "cortado") : null;
    }

    /** Files are named by one encoding, and up to JDK 17 programs by another. */
    private static boolean isEncodable(String path) {
        return path.getBytes(StandardCharsets.UTF_8).length == path.length()
                || "UTF-8".equals(System.getProperty("sun.jnu.encoding"))
                        && Charset.defaultCharset().equals(StandardCharsets.UTF_8);
    }

    /** Whether nobody else could have put a program there. */
    private static boolean isPrivate(Path folder) throws IOException {
        int writableByOthers = 0022;
        return Files.getAttribute(folder, "unix:uid").equals(Files.getAttribute(Paths.get("/proc/self"), "unix:uid"))
                && ((Integer) Files.getAttribute(folder, "unix:mode") & writableByOthers) == 0;
    }

    /** The file gets its name only once it is whole, so concurrent launches need no lock. */
    private static void unpack(File file) throws IOException {
        Path partial = Files.createTempFile(file.toPath().getParent(), "partial", "");
        try {
            try (InputStream input = Binary.class.getResourceAsStream("cortado");
                    FileOutputStream output = new FileOutputStream(partial.toFile())) {
                if (input == null || copy(input, output) != Packed.CRC) {
                    throw new IOException("the binary in this jar is missing or damaged");
                }
                output.getFD().sync();
            }
            Files.setPosixFilePermissions(partial, PosixFilePermissions.fromString(PRIVATE));
            Files.move(partial, file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Returns the checksum, which a class loader does not check. */
    private static long copy(InputStream input, FileOutputStream output) throws IOException {
        CRC32 checksum = new CRC32();
        byte[] buffer = new byte[1 << 16];
        for (int length; (length = input.read(buffer)) >= 0; ) {
            checksum.update(buffer, 0, length);
            output.write(buffer, 0, length);
        }
        return checksum.getValue();
    }
}
