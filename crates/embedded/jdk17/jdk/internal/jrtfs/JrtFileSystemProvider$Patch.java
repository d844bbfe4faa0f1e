package jdk.internal.jrtfs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** This provider reads another JDK's image too, where the JDK's would load that JDK's own provider. */
final class JrtFileSystemProvider$Patch {
    /** Null for {@code java.home}. */
    String home;

    private FileSystem newFileSystem(String targetHome, URI uri, Map<String, ?> env) throws IOException {
        Path jar = Path.of(targetHome, "lib", "jrt-fs.jar");
        if (Files.notExists(jar)) {
            throw new IOException(jar + " not exist");
        }
        JrtFileSystemProvider provider = new JrtFileSystemProvider();
        ((JrtFileSystemProvider$Patch) (Object) provider).home = targetHome;
        return new JrtFileSystem(provider, env);
    }
}
