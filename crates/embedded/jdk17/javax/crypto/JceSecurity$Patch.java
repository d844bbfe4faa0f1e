package javax.crypto;

import java.security.Provider;

/** OpenJDK lets any provider serve. Its default policy, which limits no key, is the only one here. */
final class JceSecurity$Patch {
    static {
        int none = 0;
    }

    static boolean isRestricted() {
        return false;
    }

    static Exception getVerificationResult(Provider provider) {
        return null;
    }

    static boolean canUseProvider(Provider provider) {
        return true;
    }
}
