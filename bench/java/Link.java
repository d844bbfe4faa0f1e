import harness.ClassNames;
import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Links classes without initializing them, which runs HotSpot's verifier, and writes a verdict for each:
 * a line of its name, a tab, and `ok` or the error. Needs `-Xverify:all` to cover the boot loader's classes,
 * and `--add-opens java.base/java.lang=ALL-UNNAMED`.
 *
 * <pre>
 * Link OUT jars JAR... -- LIBRARY...    every class of the jars, which are each other's class path
 * Link OUT modules                      every class of the running JDK's resolved modules
 * </pre>
 */
public final class Link {
    /** Prefers its own jars to the JDK, which has classes of the same names as a copy of javac, for example. */
    private static final class JarsFirst extends URLClassLoader {
        JarsFirst(URL[] urls) {
            super(urls, ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            boolean own = !name.startsWith("java.") && findResource(name.replace('.', '/') + ".class") != null;
            return own ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    private final PrintWriter out;
    /** Links its receiver. Asked only for public constructors, it loads few other classes. */
    private final Method constructors = Class.class.getDeclaredMethod("getDeclaredConstructors0", boolean.class);

    private Link(PrintWriter out) throws NoSuchMethodException {
        this.out = out;
        constructors.setAccessible(true);
    }

    public static void main(String[] args) throws Exception {
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(Path.of(args[0])))) {
            Link link = new Link(out);
            List<Path> paths = Stream.of(args).skip(2).map(Path::of).toList();
            int split = paths.indexOf(Path.of("--"));
            if (args[1].equals("modules")) link.modules();
            else link.jars(paths.subList(0, split), paths.subList(split + 1, paths.size()));
        }
    }

    private void modules() throws Exception {
        FileSystem image = FileSystems.getFileSystem(URI.create("jrt:/"));
        for (Module module : ModuleLayer.boot().modules()) {
            for (String name : ClassNames.under(image.getPath("/modules", module.getName()))) {
                judge(module.getName() + "/" + name, name, module.getClassLoader());
            }
        }
    }

    private void jars(List<Path> jars, List<Path> libraries) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) urls.add(jar.toUri().toURL());
        for (Path library : libraries) urls.add(library.toUri().toURL());
        Set<String> seen = new HashSet<>();
        ClassLoader shared = new JarsFirst(urls.toArray(URL[]::new));
        for (Path jar : jars) {
            // A class that an earlier jar shadows is loaded with this jar in front.
            List<URL> reordered = new ArrayList<>(urls);
            reordered.add(0, jar.toUri().toURL());
            ClassLoader own = new JarsFirst(reordered.toArray(URL[]::new));
            try (FileSystem archive = FileSystems.newFileSystem(jar, Map.of("releaseVersion", "runtime"))) {
                for (String name : ClassNames.under(archive.getPath("/"))) {
                    boolean shadowed = !seen.add(name);
                    judge(jar.getFileName() + "/" + name, name, shadowed ? own : shared);
                }
            }
        }
    }

    private void judge(String label, String name, ClassLoader loader) throws IllegalAccessException {
        String verdict = "ok";
        try {
            constructors.invoke(Class.forName(name, false, loader), true);
        } catch (InvocationTargetException e) {
            verdict = e.getCause().toString();
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            verdict = e.toString();
        }
        String oneLine = verdict.replaceAll("\\s+", " ");
        out.println(label + "\t" + oneLine.substring(0, Math.min(oneLine.length(), 600)));
    }
}
