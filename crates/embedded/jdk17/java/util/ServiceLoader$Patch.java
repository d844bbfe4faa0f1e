package java.util;

import java.net.URL;

/** Only service files name providers, as there are no descriptors of modules. */
final class ServiceLoader$Patch {
    final Class<?> service = null;
    final ClassLoader loader = null;

    private Iterator<?> newLookupIterator() {
        return (Iterator<?>) (Object) new ServiceLoader$LazyClassPathLookupIterator$Patch(this);
    }

    private boolean inExplicitModule(Class<?> provider) {
        return false;
    }

    private static void fail(Class<?> service, URL source, int line, String message) {
        String name = service.getName();
        throw new ServiceConfigurationError(name + ": META-INF/services/" + name + ':' + line + ": " + message);
    }
}
