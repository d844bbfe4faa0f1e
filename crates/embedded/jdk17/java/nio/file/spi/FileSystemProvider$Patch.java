package java.nio.file.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import jdk.internal.cortado.ImageLoader;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Invoker;
import jdk.internal.jrtfs.JrtFileSystemProvider;

abstract class FileSystemProvider$Patch {
    private static final String ZIP_PROVIDER = "jdk.nio.zipfs.ZipFileSystemProvider";

    /** Those of jdk.zipfs and java.base, then the program's. The first for a scheme wins. */
    private static List<FileSystemProvider> loadInstalledProviders() {
        Intrinsics.keep(ZIP_PROVIDER);
        List<FileSystemProvider> providers = new ArrayList<>();
        providers.add((FileSystemProvider) Invoker.instantiate(ZIP_PROVIDER));
        providers.add(new JrtFileSystemProvider());
        List<String> schemes = new ArrayList<>(List.of("file", "jar", "jrt"));
        for (FileSystemProvider provider : ServiceLoader.load(FileSystemProvider.class, ImageLoader.application())) {
            String scheme = provider.getScheme().toLowerCase(Locale.ROOT);
            if (!schemes.contains(scheme)) {
                schemes.add(scheme);
                providers.add(provider);
            }
        }
        return providers;
    }
}
