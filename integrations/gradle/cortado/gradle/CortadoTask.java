package cortado.gradle;

import cortado.launcher.Binary;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.process.ExecOperations;
import org.gradle.process.ExecResult;
import org.gradle.process.ExecSpec;
import org.gradle.work.DisableCachingByDefault;

/** One run of the binary on a whole program. Files count by their content, so a cached result serves any folder. */
@DisableCachingByDefault(because = "it is abstract")
public abstract class CortadoTask extends DefaultTask {
    /** What cortado may read of a JDK. */
    private static final String[] JDK_FILES = {
        "release", "lib/modules", "lib/rt.jar", "jre/lib/rt.jar", "lib/tzdb.dat",
        "conf/logging.properties", "conf/net.properties", "conf/security/java.security",
    };

    /** It is found once the tasks before this one have run, and so stays out of the configuration cache. */
    private transient NamedFiles namedFiles;

    protected CortadoTask() {
        getOutputs().upToDateWhen(task -> ((CortadoTask) task).namedFiles().areAllInputs);
        getOutputs().cacheIf("no rule writes a file", task -> ((CortadoTask) task).namedFiles().areAllInputs);
    }

    /** The jars and folders to compile. */
    @Classpath
    public abstract ConfigurableFileCollection getProgram();

    /** Dependencies that are not compiled. */
    @Classpath
    public abstract ConfigurableFileCollection getClasspath();

    @Input
    @Optional
    public abstract Property<String> getMainClass();

    /** As on a class path, their order counts and their names do not. */
    @Classpath
    public abstract ConfigurableFileCollection getRules();

    /** What the rules and the manifests name in turn. */
    @Classpath
    protected Provider<List<File>> getNamedInputs() {
        return getRules().plus(getProgram()).plus(getClasspath()).getElements().map(files -> namedFiles().inputs);
    }

    /** Further flags. Gradle knows nothing of the files that they name. */
    @Input
    public abstract ListProperty<String> getArguments();

    /** It replaces the one in the plugin's jar, which Gradle tracks as the task's code. */
    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getBinary();

    @Internal
    public abstract DirectoryProperty getJdk();

    /** Gradle's own fingerprint of a JDK is only its release. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    protected Provider<List<File>> getJdkFiles() {
        return getJdk().map(home -> Stream.of(JDK_FILES).map(it -> home.file(it).getAsFile()).collect(Collectors.toList()));
    }

    @OutputFile
    public abstract RegularFileProperty getOutput();

    @Inject
    protected abstract ExecOperations getExecOperations();

    /** Gradle lists the folders of source sets even if nothing made them. */
    protected static List<File> existing(Iterable<File> files) {
        List<File> found = new ArrayList<>();
        files.forEach(found::add);
        found.removeIf(file -> !file.exists());
        return found;
    }

    /** Adds the flag, if it has a value. */
    protected static void add(List<Object> flags, String flag, Provider<?> value) {
        if (value.isPresent()) {
            Collections.addAll(flags, flag, value.get());
        }
    }

    protected static void addEach(List<Object> flags, String flag, Iterable<File> files) {
        files.forEach(file -> Collections.addAll(flags, flag, file));
    }

    private File binary() {
        try {
            return getBinary().isPresent() ? getBinary().get().getAsFile() : Binary.unpacked();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private NamedFiles namedFiles() {
        if (namedFiles == null) {
            List<Object> arguments = new ArrayList<>(existing(getProgram().plus(getClasspath())));
            addEach(arguments, "--rules", getRules());
            ByteArrayOutputStream printed = new ByteArrayOutputStream();
            ExecResult result = exec("named-files", arguments, process -> {
                // If it fails, so will the task, and say why.
                process.setStandardOutput(printed).setErrorOutput(new ByteArrayOutputStream()).setIgnoreExitValue(true);
            });
            namedFiles = new NamedFiles(printed.toByteArray(), result.getExitValue() == 0);
        }
        return namedFiles;
    }

    protected void run(String command, List<File> inputs, List<Object> flags) {
        List<Object> arguments = new ArrayList<>(inputs);
        arguments.addAll(flags);
        add(arguments, "--output", getOutput());
        add(arguments, "--main", getMainClass());
        addEach(arguments, "--classpath", existing(getClasspath()));
        addEach(arguments, "--rules", getRules());
        arguments.addAll(getArguments().get());
        exec(command, arguments, process -> {});
    }

    private ExecResult exec(String command, List<Object> arguments, Action<ExecSpec> setUp) {
        return getExecOperations().exec(process -> {
            process.executable(binary()).environment("JAVA_HOME", getJdk().get());
            setUp.execute(process.args(command).args(arguments));
        });
    }
}
