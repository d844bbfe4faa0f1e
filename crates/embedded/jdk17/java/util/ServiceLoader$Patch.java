package java.util;

/** Only service files name providers, as there are no descriptors of modules. */
final class ServiceLoader$Patch {
    private Iterator<?> newLookupIterator() {
        return (Iterator<?>) (Object) new ServiceLoader$LazyClassPathLookupIterator$Patch(this);
    }

    private boolean inExplicitModule(Class<?> provider) {
        return false;
    }
}
