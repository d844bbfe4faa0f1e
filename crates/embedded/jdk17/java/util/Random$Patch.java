package java.util;

import java.io.ObjectStreamField;
import java.util.concurrent.atomic.AtomicLong;

/** Without the reflection that only serialization needs. */
class Random$Patch {
    /** It is multiplied for each generator and mixed with the clock, so any odd number will do. */
    private static final AtomicLong seedUniquifier = new AtomicLong(0x9e3779b97f4a7c15L);

    private static final ObjectStreamField[] serialPersistentFields = {
        new ObjectStreamField("haveNextNextGaussian", boolean.class),
        new ObjectStreamField("nextNextGaussian", double.class),
        new ObjectStreamField("seed", long.class),
    };

    private AtomicLong seed;

    private void resetSeed(long value) {
        seed = new AtomicLong(value);
    }
}
