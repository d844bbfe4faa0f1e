package jdk.internal.jrtfs;

import java.io.IOException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import jdk.internal.jimage.ImageReader;
import jdk.internal.util.StaticProperty;

/** Opens the image of the JDK that its provider stands for. */
class JrtFileSystem$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private final JrtFileSystemProvider provider;
    private final JrtPath rootPath;
    private volatile boolean isOpen;
    private volatile boolean isClosable;
    private SystemImage image;

    JrtFileSystem$Patch(JrtFileSystemProvider provider, Map<String, ?> env) throws IOException {
        String home = ((JrtFileSystemProvider$Patch) (Object) provider).home;
        Path modules = Path.of(home == null ? StaticProperty.javaHome() : home, "lib", "modules");
        if (!Files.isRegularFile(modules)) {
            throw new FileSystemNotFoundException(modules + " is missing; name a JDK with -Djava.home=FOLDER");
        }
        this.provider = provider;
        rootPath = new JrtPath((JrtFileSystem) (Object) this, "/");
        image = new ModulesFile(ImageReader.open(modules));
        isClosable = env != null;
        isOpen = true;
    }
}
