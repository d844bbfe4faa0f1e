package cortado.gradle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** {@code cortado native}. */
@CacheableTask
public abstract class NativeTask extends CortadoTask {
    @Input
    @Optional
    public abstract Property<String> getTarget();

    /** What instrumented executables wrote. */
    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getProfiles();

    /** The executable holds it, as {@code java.home}. */
    @Input
    protected String getJdkPath() throws IOException {
        return getJdk().get().getAsFile().getCanonicalPath();
    }

    @TaskAction
    public void compile() {
        List<Object> flags = new ArrayList<>();
        add(flags, "--target", getTarget());
        addEach(flags, "--pgo", getProfiles());
        run("native", existing(getProgram()), flags);
    }
}
