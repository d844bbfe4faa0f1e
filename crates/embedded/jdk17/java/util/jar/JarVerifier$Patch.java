package java.util.jar;

import java.util.Locale;
import jdk.internal.cortado.Support;
import sun.security.util.ManifestEntryVerifier;
import sun.security.util.SignatureFileVerifier;

/** Every JarFile can reach this, and through it certificates. A jar with no signature has nothing to verify. */
class JarVerifier$Patch {
    public void beginEntry(JarEntry entry, ManifestEntryVerifier verifier) {
        String name = entry == null ? "" : entry.getName().toUpperCase(Locale.ENGLISH);
        if (name.startsWith("META-INF/") && SignatureFileVerifier.isBlockOrSF(name)) {
            throw Support.unsupported("verifying a signed jar");
        }
    }

    private void processEntry(ManifestEntryVerifier verifier) {}
}
