import bytecode.Generate;
import generator.Routines;
import generator.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * `Batches TESTS` writes batches of generated programs, until its input ends. One JVM serves for all, since a warm
 * javac is several times as fast as a cold one.
 *
 * <p>A line of input holds a folder, a generator, a first seed and an end, separated by tabs. The answer is a line with
 * `true` if javac succeeded. The folder then holds `sources` and `input.jar`. `Batch FIRST` runs the programs from that
 * seed on, and prints `== SEED` before each and `== end` after all.
 */
public final class Batches {
    private static final String DISPATCHER = """
        public class Batch {
            public static void main(String[] args) throws Throwable {
                for (int seed = Integer.parseInt(args[0]); ; seed++) {
                    System.out.println("== " + (seed < %d ? String.valueOf(seed) : "end"));
                    switch (seed) {
                        %s
                        default: return;
                    }
                }
            }
        }
        """;
    private static final List<String> OPTIONS = List.of("-g", "-proc:none", "-nowarn", "-Xmaxerrs", "12");

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final Path tests;
    private final Routines routines;

    private Batches(Path tests) throws IOException {
        this.tests = tests;
        routines = new Routines(tests.resolve("generator/routines"));
    }

    public static void main(String[] args) throws IOException {
        Batches batches = new Batches(Path.of(args[0]));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split("\t");
            System.out.println(
                batches.write(Path.of(words[0]), words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3])));
        }
    }

    private boolean write(Path folder, String generator, int first, int end) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(folder.resolve("input.jar"),
                Map.of("create", "true", "noCompression", "true"))) {
            Map<String, String> sources = new TreeMap<>();
            StringBuilder cases = new StringBuilder();
            for (int seed = first; seed < end; seed++) {
                switch (generator) {
                    case "Routines" -> sources.putAll(routines.sources(seed));
                    case "World" -> sources.putAll(inOwnPackages(World.sources(seed), "w" + seed));
                    case "Bytecode" -> Generate.small(seed, jar.getPath("/"));
                    default -> throw new IllegalArgumentException(generator);
                }
                cases.append("case " + seed + ": " + generator + seed + ".main(args); break;\n");
            }
            sources.put("Batch", DISPATCHER.formatted(end, cases));
            return compile(World.save(sources, folder.resolve("sources")), jar.getPath("/"));
        }
    }

    private static Map<String, String> inOwnPackages(Map<String, String> sources, String prefix) {
        Map<String, String> moved = new TreeMap<>();
        String packages = "\\bp[0-2]\\b";
        sources.forEach((name, text) ->
            moved.put(name.replaceAll(packages, prefix + "$0"), text.replaceAll(packages, prefix + "$0")));
        return moved;
    }

    private boolean compile(List<Path> sources, Path classes) throws IOException {
        List<Path> all = new ArrayList<>(sources);
        all.addAll(List.of(tests.resolve("whole/check/Check.java"), tests.resolve("generator/runtime/Probe.java")));
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of(classes));
            // Or javac would look for plugins on the class path, which it cannot do inside a jar.
            files.setLocationFromPaths(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
            return javac.getTask(null, files, null, OPTIONS, null, files.getJavaFileObjectsFromPaths(all)).call();
        }
    }
}
