import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * `CompileAll JOBS` runs javac many times in one JVM, and prints the output folder of each job that fails.
 * A line of JOBS is an output folder, which is also the class path, and then source files, separated by tabs.
 */
public final class CompileAll {
    public static void main(String[] args) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            List<String> words = Arrays.asList(line.split("\t"));
            String out = words.get(0);
            Files.createDirectories(Path.of(out));
            List<String> options = List.of("-g", "-proc:none", "-nowarn", "-implicit:none", "-cp", out, "-d", out);
            var sources = files.getJavaFileObjectsFromStrings(words.subList(1, words.size()));
            if (!compiler.getTask(Writer.nullWriter(), files, null, options, null, sources).call()) {
                System.out.println(out);
            }
            // It remembers the contents of class-path folders.
            files.close();
        }
    }
}
