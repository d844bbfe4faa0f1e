import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jf.smali.Smali;
import org.jf.smali.SmaliOptions;

/**
 * `AssembleAll JOBS` runs smali many times in one JVM, and prints the output of each job that fails.
 * A line of JOBS is a `.dex` file to write, and then folders of sources, separated by tabs.
 */
public final class AssembleAll {
    public static void main(String[] args) throws IOException {
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            List<String> words = Arrays.asList(line.split("\t"));
            SmaliOptions options = new SmaliOptions();
            options.apiLevel = 28;
            options.jobs = 1;
            options.outputDexFile = words.get(0);
            if (!Smali.assemble(options, words.subList(1, words.size()))) {
                System.out.println(words.get(0));
            }
        }
    }
}
