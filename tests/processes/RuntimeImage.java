import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The jrt: file system, of the JDK that java.home names and of one that is named when it is opened. */
public class RuntimeImage {
    static final URI ROOT = URI.create("jrt:/");

    static void describe(FileSystem image) throws IOException {
        CRC32 sum = new CRC32();
        sum.update(Files.readAllBytes(image.getPath("/modules/java.base/java/lang/Object.class")));
        System.out.println(sum.getValue() + " " + Files.exists(image.getPath("/modules/java.base/No.class")));
        try (Stream<Path> files = Files.list(image.getPath("/modules/java.base/java/math"))) {
            System.out.println(files.map(Path::getFileName).sorted().limit(3).toList());
        }
    }

    public static void main(String[] args) throws IOException {
        describe(FileSystems.getFileSystem(ROOT));
        System.out.println(Path.of(URI.create("jrt:/java.base/java/util/Map.class")));
        FileSystem named = FileSystems.newFileSystem(ROOT, Map.of("java.home", System.getProperty("java.home")));
        describe(named);
        named.close();
        System.out.println(named.isOpen() + " " + FileSystems.getFileSystem(ROOT).isOpen());
        try {
            FileSystems.newFileSystem(ROOT, Map.of("java.home", "/no/such/jdk"));
        } catch (IOException e) {
            System.out.println(e);
        }
    }
}
