package java.util;

import java.util.concurrent.atomic.AtomicLong;

/** Without the reflection that only serialization needs. */
class Random$Patch {
    /** It is multiplied for each generator and mixed with the clock, so any odd number will do. */
    private static final AtomicLong seedUniquifier = new AtomicLong(0x9e3779b97f4a7c15L);
}
