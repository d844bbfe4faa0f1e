package java.util.random;

import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import jdk.internal.cortado.Intrinsics;

class RandomGeneratorFactory$FactoryMapHolder$Patch {
    /** It compiles in the generators that java.base and jdk.random provide. */
    private static Map<String, ServiceLoader.Provider<RandomGenerator>> createFactoryMap() {
        Intrinsics.keep("java.security.SecureRandom");
        Intrinsics.keep("java.util.Random");
        Intrinsics.keep("java.util.SplittableRandom");
        Intrinsics.keep("jdk.random.*");
        Map<String, ServiceLoader.Provider<RandomGenerator>> byName = new HashMap<>();
        ServiceLoader.load(RandomGenerator.class).stream().forEach(it -> byName.put(it.type().getSimpleName(), it));
        return byName;
    }
}
