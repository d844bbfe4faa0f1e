import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * `CompileAll JOBS` runs javac many times in one JVM, and prints the output folder of each job that fails.
 * A line of JOBS is an output folder, which is also the class path, and then source files and options of one
 * word each, separated by tabs.
 */
public final class CompileAll {
    public static void main(String[] args) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            List<String> words = Arrays.asList(line.split("\t"));
            String out = words.get(0);
            Files.createDirectories(Path.of(out));
            List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-cp", out, "-d", out));
            List<String> sources = new ArrayList<>();
            for (String word : words.subList(1, words.size())) {
                (word.startsWith("-") ? options : sources).add(word);
            }
            if (!compiles(compiler, files, options, sources)) {
                System.out.println(out);
            }
            // It remembers the contents of class-path folders.
            files.close();
        }
    }

    private static boolean compiles(
            JavaCompiler compiler, StandardJavaFileManager files, List<String> options, List<String> sources) {
        try {
            var units = files.getJavaFileObjectsFromStrings(sources);
            return compiler.getTask(Writer.nullWriter(), files, null, options, null, units).call();
        } catch (RuntimeException badOption) {
            return false;
        }
    }
}
