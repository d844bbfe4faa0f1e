package javax.crypto;

import java.security.NoSuchAlgorithmException;
import java.util.Objects;

class Cipher$Patch {
    private static native String[] tokenizeTransformation(String transformation) throws NoSuchAlgorithmException;

    private static CryptoPermission getConfiguredPermission(String transformation) throws NoSuchAlgorithmException {
        tokenizeTransformation(Objects.requireNonNull(transformation));
        return CryptoAllPermission.INSTANCE;
    }
}
