package java.util;

import java.net.URL;

/** Providers are those of the JDK's modules that were compiled in, then those of the program's service files. */
final class ServiceLoader$Patch {
    final Class<?> service = null;
    final ClassLoader loader = null;

    private Iterator<?> newLookupIterator() {
        Object ofProgram = new ServiceLoader$LazyClassPathLookupIterator$Patch(this);
        return new ModuleProviders(service, loader, (Iterator<?>) ofProgram);
    }

    private boolean inExplicitModule(Class<?> provider) {
        return false;
    }

    private static void fail(Class<?> service, URL source, int line, String message) {
        String name = service.getName();
        throw new ServiceConfigurationError(name + ": META-INF/services/" + name + ':' + line + ": " + message);
    }
}
