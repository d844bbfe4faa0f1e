package sun.security.util;

import java.security.CodeSigner;
import java.util.List;
import jdk.internal.cortado.Support;

/** Every JarFile can reach this, and through it certificates. */
class SignatureFileVerifier$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    public SignatureFileVerifier$Patch(List<CodeSigner[]> signers, ManifestDigester digester, String name, byte[] block) {
        throw Support.unsupported("verifying a signed jar");
    }

    public void process(java.util.Hashtable<String, CodeSigner[]> signers, List<Object> digests, String manifestName) {
        throw Support.unsupported("verifying a signed jar");
    }
}
