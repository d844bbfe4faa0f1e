package harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * `Compile LIST` runs javac once for each line of the file, all in one JVM. A line holds the output folder and more
 * arguments, separated by tabs. The messages of a run that fails go to `FOLDER.javac`.
 */
public final class Compile {
    public static void main(String[] args) throws IOException {
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            List<String> words =
                new ArrayList<>(List.of("-g", "-parameters", "-proc:none", "-encoding", "UTF-8", "-d"));
            String[] given = line.split("\t");
            words.addAll(List.of(given));
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, messages, messages, words.toArray(String[]::new)) != 0) {
                Files.write(Path.of(given[0] + ".javac"), messages.toByteArray());
            }
        }
    }
}
