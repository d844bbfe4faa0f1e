package java.security;

import java.util.Objects;
import sun.security.jca.GetInstance;
import sun.security.provider.Digests;

/** Until the list of providers changes, SUN's digests are made without it. They then have no provider yet. */
abstract class MessageDigest$Patch {
    private Provider provider;

    public static MessageDigest getInstance(String algorithm) throws NoSuchAlgorithmException {
        Objects.requireNonNull(algorithm, "null algorithm name");
        Digests.Finder installed = Digests.installed;
        GetInstance.Instance found = installed == null ? null : installed.find(algorithm);
        MessageDigestSpi engine = found == null ? Digests.create(algorithm) : (MessageDigestSpi) found.impl;
        if (engine == null) {
            throw new NoSuchAlgorithmException(algorithm + " MessageDigest not available");
        }
        MessageDigest$Patch digest = (MessageDigest$Patch) (engine instanceof MessageDigest
                ? engine
                : engine instanceof Cloneable
                        ? new MessageDigest$Delegate$CloneableDelegate$Patch(engine, algorithm, null)
                        : (Object) new MessageDigest$Delegate$Patch(engine, algorithm, null));
        digest.provider = found == null ? null : found.provider;
        return (MessageDigest) (Object) digest;
    }

    /** The JDK wraps only what came from a provider. */
    private boolean isBuiltIn() {
        return provider == null && (Object) this instanceof MessageDigest$Delegate$Patch;
    }

    public final Provider getProvider() {
        return isBuiltIn() ? Security.getProvider("SUN") : provider;
    }

    private String getProviderName() {
        return isBuiltIn() ? "SUN" : provider == null ? "(no provider)" : provider.getName();
    }
}
