package jdk.internal.cortado;

import java.security.SecureRandomSpi;

/** The kernel's generator, as the default {@code SecureRandom}. It needs no security provider. */
@SuppressWarnings("serial")
public final class KernelRandom extends SecureRandomSpi {
    /** A seed may only add to the randomness, and the kernel's needs nothing added. */
    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected void engineNextBytes(byte[] bytes) {
        for (int filled = 0; filled < bytes.length; ) {
            int count = Posix.random(bytes, filled, bytes.length - filled);
            if (count < 0) {
                throw new InternalError("getrandom failed: ".concat(Posix.message(count)));
            }
            filled += count;
        }
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
        byte[] seed = new byte[length];
        engineNextBytes(seed);
        return seed;
    }

    @Override
    public String toString() {
        return "NativePRNG";
    }
}
