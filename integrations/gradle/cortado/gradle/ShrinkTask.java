package cortado.gradle;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;

/** {@code cortado shrink}. */
@CacheableTask
public abstract class ShrinkTask extends CortadoTask {
    /** With one, classes and members are renamed. */
    @OutputFile
    @Optional
    public abstract RegularFileProperty getMapping();

    @Input
    public abstract Property<Boolean> getTrustRules();

    /** With one, the output is DEX for this level of Android and later. */
    @Input
    @Optional
    public abstract Property<Integer> getMinApi();

    /** The platform, such as {@code android.jar}, if it is not the JDK. */
    @Classpath
    public abstract ConfigurableFileCollection getLibraries();

    @TaskAction
    public void shrink() throws IOException {
        List<File> inputs = existing(getProgram());
        if (getMainClass().isPresent() && !getMinApi().isPresent() && !inputs.isEmpty()) {
            inputs.add(0, runnableManifest(inputs.get(0)));
        }
        List<Object> flags = new ArrayList<>();
        add(flags, "--mapping", getMapping());
        add(flags, "--min-api", getMinApi());
        addEach(flags, "--lib", getLibraries());
        if (getMinApi().isPresent()) {
            flags.add("--dex");
        }
        if (getTrustRules().get()) {
            flags.add("--trust-rules");
        }
        run("shrink", inputs, flags);
    }

    /** The output gets the first manifest of the inputs, and that of an application's jar has no main class. */
    private File runnableManifest(File first) throws IOException {
        Manifest manifest = manifestOf(first);
        manifest.getMainAttributes().putIfAbsent(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, getMainClass().get());
        File jar = new File(getTemporaryDir(), "manifest.jar");
        try (ZipOutputStream output = new ZipOutputStream(new FileOutputStream(jar))) {
            ZipEntry entry = new ZipEntry(JarFile.MANIFEST_NAME);
            // It is local time, as in the archive, so the bytes are the same in every zone.
            entry.setTime(new GregorianCalendar(1980, GregorianCalendar.FEBRUARY, 1).getTimeInMillis());
            output.putNextEntry(entry);
            manifest.write(output);
        }
        return jar;
    }

    private static Manifest manifestOf(File input) throws IOException {
        File loose = new File(input, JarFile.MANIFEST_NAME);
        if (loose.isFile()) {
            try (InputStream stream = new FileInputStream(loose)) {
                return new Manifest(stream);
            }
        } else if (input.isDirectory()) {
            return new Manifest();
        }
        try (JarFile jar = new JarFile(input, false)) {
            return jar.getManifest() == null ? new Manifest() : jar.getManifest();
        }
    }
}
