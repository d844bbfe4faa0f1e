package cortado.gradle;

import cortado.launcher.Binary;
import java.io.File;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.RegularFile;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.jvm.toolchain.JavaLanguageVersion;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the tasks {@code shrink} and {@code native}, and gives defaults to every task of their types. */
public class CortadoPlugin implements Plugin<Project> {
    /** Executables use the class library of this release. */
    private static final JavaLanguageVersion NATIVE_JDK = JavaLanguageVersion.of(17);

    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        TaskContainer tasks = project.getTasks();
        JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
        JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);

        Provider<File> binary =
                project.getProviders().environmentVariable(Binary.VARIABLE).filter(it -> !it.isEmpty()).map(File::new);
        tasks.withType(CortadoTask.class).configureEach(task -> {
            task.setGroup("build");
            task.getBinary().convention(project.getLayout().file(binary));
            task.getProgram().from(
                    tasks.named(JavaPlugin.JAR_TASK_NAME),
                    project.getConfigurations().named(JavaPlugin.RUNTIME_CLASSPATH_CONFIGURATION_NAME));
        });
        project.getPluginManager().withPlugin("application", plugin -> {
            Provider<String> main = project.getExtensions().getByType(JavaApplication.class).getMainClass();
            tasks.withType(CortadoTask.class).configureEach(task -> task.getMainClass().convention(main));
        });
        tasks.withType(ShrinkTask.class).configureEach(task -> {
            task.getJdk().convention(home(toolchains.launcherFor(java.getToolchain())));
            task.getOutput().convention(output(project, task, ".jar"));
            task.getTrustRules().convention(false);
        });
        tasks.withType(NativeTask.class).configureEach(task -> {
            task.getJdk().convention(home(toolchains.launcherFor(it -> it.getLanguageVersion().set(NATIVE_JDK))));
            task.getOutput().convention(output(project, task, ""));
        });

        tasks.register("shrink", ShrinkTask.class, it -> it.setDescription("Shrinks the program into one jar."));
        tasks.register("native", NativeTask.class, it -> it.setDescription("Compiles the program to an executable."));
    }

    private static Provider<Directory> home(Provider<JavaLauncher> launcher) {
        return launcher.map(it -> it.getMetadata().getInstallationPath());
    }

    private static Provider<RegularFile> output(Project project, CortadoTask task, String extension) {
        return project.getLayout().getBuildDirectory().file("cortado/" + task.getName() + "/" + project.getName() + extension);
    }
}
