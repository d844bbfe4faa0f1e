import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** `RunTests OUT FOLDER PATTERN` runs the JUnit 5 tests of matching classes, and writes a verdict line for each. */
public final class RunTests {
    public static void main(String[] args) throws IOException {
        var request = LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(args[1]))))
            .filters(ClassNameFilter.includeClassNamePatterns(args[2]))
            .build();
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(Path.of(args[0])))) {
            LauncherFactory.create().execute(request, new TestExecutionListener() {
                @Override
                public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                    String verdict = result.getThrowable().map(thrown -> thrown.getClass().getName()).orElse("ok");
                    if (test.isTest() || !verdict.equals("ok")) out.println(test.getUniqueId() + "\t" + verdict);
                }
            });
        }
        // Some tests leave threads running.
        System.exit(0);
    }
}
