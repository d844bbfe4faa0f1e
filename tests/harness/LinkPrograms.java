package harness;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * `LinkPrograms FOLDER LIBRARIES NAME...` does what {@link RunPrograms} does. It first writes to `FOLDER/NAME.link`
 * what {@link Linker} finds in each program, also in the code that never runs.
 */
public final class LinkPrograms {
    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Path.of(args[0]), libraries = Path.of(args[1]);
        for (int i = 2; i < args.length; i++) {
            try (URLClassLoader loader = RunPrograms.loader(folder, libraries, args[i])) {
                Linker linker = new Linker(loader);
                List<String> errors = new ArrayList<>(linker.check(folder.resolve(args[i])));
                for (Path jar : RunPrograms.jars(folder, args[i])) {
                    try (FileSystem archive = FileSystems.newFileSystem(jar)) {
                        errors.addAll(linker.check(archive.getPath("/")));
                    }
                }
                Files.write(folder.resolve(args[i] + ".link"), errors);
            }
        }
        RunPrograms.main(args);
    }
}
