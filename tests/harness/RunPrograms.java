package harness;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * `RunPrograms FOLDER LIBRARIES NAME...` runs many programs in one JVM, each in a class loader of its own.
 *
 * <p>A program's classes are in `FOLDER/NAME`, `LIBRARIES/NAME.lib`, and the jars that `FOLDER/NAME.path` lists, if
 * it exists. Its output goes to `FOLDER/NAME.out`, and if it throws or hangs, the reason goes to `FOLDER/NAME.err`.
 */
public final class RunPrograms {
    private static final long TIMEOUT_MILLISECONDS = 30_000;

    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Path.of(args[0]), libraries = Path.of(args[1]);
        for (int i = 2; i < args.length; i++) {
            String name = args[i];
            Path errors = folder.resolve(name + ".err");
            try (URLClassLoader loader = loader(folder, libraries, name);
                    PrintStream out = new PrintStream(folder.resolve(name + ".out").toFile(), StandardCharsets.UTF_8)) {
                System.setOut(out);
                Thread thread = new Thread(() -> run(loader, name, errors), name);
                thread.setDaemon(true);
                thread.setContextClassLoader(loader);
                thread.start();
                thread.join(TIMEOUT_MILLISECONDS);
                if (thread.isAlive()) {
                    Throwable timeout = new Throwable("the program did not end");
                    timeout.setStackTrace(thread.getStackTrace());
                    report(timeout, errors);
                }
            }
        }
    }

    static URLClassLoader loader(Path folder, Path libraries, String name) throws IOException {
        List<Path> path = new ArrayList<>(List.of(folder.resolve(name), libraries.resolve(name + ".lib")));
        path.addAll(jars(folder, name));
        URL[] urls = new URL[path.size()];
        for (int i = 0; i < urls.length; i++) urls[i] = path.get(i).toUri().toURL();
        return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    static List<Path> jars(Path folder, String name) throws IOException {
        Path list = folder.resolve(name + ".path");
        return Files.exists(list) ? Files.readAllLines(list).stream().map(Path::of).toList() : List.of();
    }

    private static void run(ClassLoader loader, String name, Path errors) {
        try {
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException e) {
            report(e.getCause(), errors);
        } catch (ReflectiveOperationException | LinkageError e) {
            report(e, errors);
        }
    }

    private static void report(Throwable thrown, Path errors) {
        try (PrintStream out = new PrintStream(Files.newOutputStream(errors), false, StandardCharsets.UTF_8)) {
            thrown.printStackTrace(out);
        } catch (IOException e) {
            e.printStackTrace();
            System.exit(1);
        }
    }
}
