package harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists the classes of a folder, a jar or a module. */
public final class ClassNames {
    public static List<String> under(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString())
                .filter(path -> path.endsWith(".class") && !path.endsWith("module-info.class"))
                .filter(path -> !path.startsWith("META-INF/"))
                .map(path -> path.substring(0, path.length() - ".class".length()).replace('/', '.'))
                .distinct().sorted().toList();
        }
    }
}
