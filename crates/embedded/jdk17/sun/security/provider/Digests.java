package sun.security.provider;

import java.security.MessageDigestSpi;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import sun.security.jca.GetInstance;

/** The JDK's message digests, without the framework of security providers. */
public final class Digests {
    public interface Finder {
        GetInstance.Instance find(String algorithm) throws NoSuchAlgorithmException;
    }

    /** Searches the providers. Null while their list is as the JDK configures it. */
    public static volatile Finder installed;

    /** The arc of NIST's object identifiers for digests. */
    private static final String NIST = "2.16.840.1.101.3.4.2.";

    private Digests() {}

    /** The digest with this standard name or object identifier, or null. */
    public static MessageDigestSpi create(String algorithm) {
        String name = algorithm.toUpperCase(Locale.ROOT);
        return switch (name.startsWith("OID.") ? name.substring("OID.".length()) : name) {
            case "MD2", "1.2.840.113549.2.2" -> new MD2();
            case "MD5", "1.2.840.113549.2.5" -> new MD5();
            case "SHA", "SHA1", "SHA-1", "1.3.14.3.2.26" -> new SHA();
            case "SHA224", "SHA-224", NIST + 4 -> new SHA2.SHA224();
            case "SHA256", "SHA-256", NIST + 1 -> new SHA2.SHA256();
            case "SHA384", "SHA-384", NIST + 2 -> new SHA5.SHA384();
            case "SHA512", "SHA-512", NIST + 3 -> new SHA5.SHA512();
            case "SHA512/224", "SHA-512/224", NIST + 5 -> new SHA5.SHA512_224();
            case "SHA512/256", "SHA-512/256", NIST + 6 -> new SHA5.SHA512_256();
            case "SHA3-224", NIST + 7 -> new SHA3.SHA224();
            case "SHA3-256", NIST + 8 -> new SHA3.SHA256();
            case "SHA3-384", NIST + 9 -> new SHA3.SHA384();
            case "SHA3-512", NIST + 10 -> new SHA3.SHA512();
            default -> null;
        };
    }
}
