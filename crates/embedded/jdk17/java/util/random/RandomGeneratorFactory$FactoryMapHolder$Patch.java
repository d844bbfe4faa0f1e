package java.util.random;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import jdk.internal.cortado.Intrinsics;

/** The generators that the descriptors of java.base and jdk.random provide. */
class RandomGeneratorFactory$FactoryMapHolder$Patch {
    private static Map<String, ServiceLoader.Provider<RandomGenerator>> createFactoryMap() {
        Intrinsics.keep("java.security.SecureRandom");
        Intrinsics.keep("java.util.Random");
        Intrinsics.keep("java.util.SplittableRandom");
        Intrinsics.keep("jdk.random.L32X64MixRandom");
        Intrinsics.keep("jdk.random.L64X128MixRandom");
        Intrinsics.keep("jdk.random.L64X128StarStarRandom");
        Intrinsics.keep("jdk.random.L64X256MixRandom");
        Intrinsics.keep("jdk.random.L64X1024MixRandom");
        Intrinsics.keep("jdk.random.L128X128MixRandom");
        Intrinsics.keep("jdk.random.L128X256MixRandom");
        Intrinsics.keep("jdk.random.L128X1024MixRandom");
        Intrinsics.keep("jdk.random.Xoroshiro128PlusPlus");
        Intrinsics.keep("jdk.random.Xoshiro256PlusPlus");
        List<Class<?>> ofBase =
                List.of(java.security.SecureRandom.class, java.util.Random.class, java.util.SplittableRandom.class);
        Map<String, ServiceLoader.Provider<RandomGenerator>> providers = new HashMap<>();
        for (Class<?> c : Intrinsics.image().classes) {
            if (ofBase.contains(c) || c.getName().startsWith("jdk.random.") && c.getEnclosingClass() == null) {
                providers.put(c.getSimpleName(), new Generator(c.asSubclass(RandomGenerator.class)));
            }
        }
        return providers;
    }

    private record Generator(Class<? extends RandomGenerator> type) implements ServiceLoader.Provider<RandomGenerator> {
        @Override
        public RandomGenerator get() {
            return (RandomGenerator) jdk.internal.cortado.Invoker.instantiate(type.getName());
        }
    }
}
