package java.security;

import jdk.internal.cortado.Entropy;

/** The default generator reads the kernel's, as NativePRNG does, and needs no provider. */
class SecureRandom$Patch {
    private SecureRandomSpi secureRandomSpi;
    private String algorithm;

    public static byte[] getSeed(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("numBytes cannot be negative");
        }
        return Entropy.bytes(count);
    }

    private void getDefaultPRNG(boolean setSeed, byte[] seed) {
        secureRandomSpi = new KernelGenerator();
        algorithm = "NativePRNG";
    }

    @SuppressWarnings("serial")
    private static final class KernelGenerator extends SecureRandomSpi {
        /** A seed may only add to the entropy, and the kernel has enough. */
        @Override
        protected void engineSetSeed(byte[] seed) {}

        @Override
        protected void engineNextBytes(byte[] bytes) {
            System.arraycopy(Entropy.bytes(bytes.length), 0, bytes, 0, bytes.length);
        }

        @Override
        protected byte[] engineGenerateSeed(int count) {
            return Entropy.bytes(count);
        }
    }
}
