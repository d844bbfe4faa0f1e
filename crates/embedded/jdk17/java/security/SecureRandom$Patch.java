package java.security;

import jdk.internal.cortado.KernelRandom;

/** Temporary files and UUIDs use the default generator, which would otherwise bring in every provider. */
final class SecureRandom$Patch {
    private static final boolean skipDebug = true;

    private Provider provider;
    private SecureRandomSpi secureRandomSpi;
    private String algorithm;

    static {
        int none = 0;
    }

    public static byte[] getSeed(int count) {
        return new SecureRandom().generateSeed(count);
    }

    private void getDefaultPRNG(boolean setSeed, byte[] seed) {
        secureRandomSpi = new KernelRandom();
        algorithm = "NativePRNG";
    }

    private boolean getThreadSafe() {
        return secureRandomSpi instanceof KernelRandom
                || provider != null
                        && Boolean.parseBoolean(provider.getProperty("SecureRandom." + algorithm + " ThreadSafe"));
    }

    public final Provider getProvider() {
        return secureRandomSpi instanceof KernelRandom ? Security.getProvider("SUN") : provider;
    }
}
