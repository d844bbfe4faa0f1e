package java.security;

import java.util.Objects;
import sun.security.provider.Digests;

abstract class MessageDigest$Patch {
    public static MessageDigest getInstance(String algorithm) throws NoSuchAlgorithmException {
        MessageDigestSpi digest = Digests.create(Objects.requireNonNull(algorithm, "null algorithm name"));
        if (digest == null) {
            throw new NoSuchAlgorithmException(algorithm + " MessageDigest not available");
        }
        return (MessageDigest) (Object) new MessageDigest$Delegate$CloneableDelegate$Patch(digest, algorithm, null);
    }
}
