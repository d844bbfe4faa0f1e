package jdk.internal.ref;

import java.lang.ref.Cleaner;

final class CleanerFactory$Patch {
    /** With no thread factory, so that opening a file starts no thread. */
    private static Cleaner commonCleaner = Cleaner.create();
}
