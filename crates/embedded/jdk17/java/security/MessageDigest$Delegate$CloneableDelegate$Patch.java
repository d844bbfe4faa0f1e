package java.security;

/** Only a name for the JDK's private class. */
class MessageDigest$Delegate$CloneableDelegate$Patch {
    MessageDigest$Delegate$CloneableDelegate$Patch(MessageDigestSpi digest, String algorithm, Provider provider) {}
}
