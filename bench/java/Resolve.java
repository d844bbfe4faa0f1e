import harness.ClassNames;
import harness.Resolver;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** `Resolve JAR... -- LIBRARY...` prints each reference in the jars' code that the JVM would fail to resolve. */
public final class Resolve {
    public static void main(String[] args) throws IOException {
        List<String> words = List.of(args);
        List<URL> urls = new ArrayList<>();
        for (String word : words) if (!word.equals("--")) urls.add(Path.of(word).toUri().toURL());
        // The application's loader defines the modules of the JDK's tools, such as javac, so it is asked last.
        ClassLoader platform = ClassLoader.getPlatformClassLoader();
        Resolver resolver = new Resolver(new URLClassLoader(urls.toArray(URL[]::new), platform) {
            @Override
            public URL getResource(String name) {
                URL found = super.getResource(name);
                return found != null ? found : ClassLoader.getSystemResource(name);
            }
        });
        for (String jar : words.subList(0, words.indexOf("--"))) {
            try (FileSystem archive = FileSystems.newFileSystem(Path.of(jar))) {
                for (String name : ClassNames.under(archive.getPath("/"))) {
                    resolver.errorsIn(name).forEach(System.out::println);
                }
            }
        }
    }
}
