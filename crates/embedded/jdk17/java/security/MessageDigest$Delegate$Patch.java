package java.security;

/** Only a name for the JDK's private class. */
class MessageDigest$Delegate$Patch {
    static native MessageDigest$Delegate$Patch of(MessageDigestSpi digest, String algorithm, Provider provider);
}
