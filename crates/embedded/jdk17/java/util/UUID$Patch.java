package java.util;

import jdk.internal.cortado.Entropy;

final class UUID$Patch {
    public static UUID randomUUID() {
        byte[] bytes = Entropy.bytes(16);
        long high = 0;
        long low = 0;
        for (int i = 0; i < 8; i++) {
            high = high << 8 | bytes[i] & 0xff;
            low = low << 8 | bytes[8 + i] & 0xff;
        }
        // Version 4, and the variant of RFC 4122.
        return new UUID(high & ~0xf000L | 0x4000L, low >>> 2 | Long.MIN_VALUE);
    }
}
