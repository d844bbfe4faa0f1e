package java.security;

/** Only a name for the JDK's private class. */
class MessageDigest$Delegate$Patch {
    MessageDigest$Delegate$Patch(MessageDigestSpi digest, String algorithm, Provider provider) {}
}
