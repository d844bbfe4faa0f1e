package java.util;

/** Only a name for the JDK's private class. */
final class ServiceLoader$LazyClassPathLookupIterator$Patch {
    ServiceLoader$LazyClassPathLookupIterator$Patch(ServiceLoader$Patch outer) {}
}
