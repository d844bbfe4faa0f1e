package java.util;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import jdk.internal.cortado.ImageLoader;

/** Reads the service's one file, which joins those of all the jars, with no URL: the JDK loads services too. */
final class ServiceLoader$LazyClassPathLookupIterator$Patch {
    private ServiceLoader$Patch this$0;
    Iterator<String> pending;

    ServiceLoader$LazyClassPathLookupIterator$Patch(ServiceLoader$Patch outer) {}

    private native int parseLine(URL source, BufferedReader lines, int number, Set<String> names) throws IOException;

    private Class<?> nextProviderClass() {
        Class<?> service = this$0.service;
        ClassLoader loader = this$0.loader == null ? ImageLoader.application() : this$0.loader;
        if (pending == null) {
            pending = readNames(service, loader).iterator();
        }
        if (!pending.hasNext()) {
            return null;
        }
        String name = pending.next();
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new ServiceConfigurationError(service.getName() + ": Provider " + name + " not found");
        }
    }

    private Set<String> readNames(Class<?> service, ClassLoader loader) {
        Set<String> names = new LinkedHashSet<>();
        try (InputStream file = loader.getResourceAsStream("META-INF/services/" + service.getName())) {
            if (file != null) {
                BufferedReader lines = new BufferedReader(new InputStreamReader(file, StandardCharsets.UTF_8));
                for (int number = 1; number >= 0; ) {
                    number = parseLine(null, lines, number, names);
                }
            }
        } catch (IOException e) {
            throw new ServiceConfigurationError(service.getName() + ": Error accessing configuration file", e);
        }
        return names;
    }
}
