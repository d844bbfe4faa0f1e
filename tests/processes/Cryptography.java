import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.MessageDigestSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Algorithms from the JDK's security providers, and from one of the program's. */
public class Cryptography {
    static final byte[] MESSAGE = "a message".getBytes();

    public static void main(String[] args) throws Exception {
        digests();
        symmetric();
        randomness();
        signatures();
        ownProvider();
    }

    static void show(String name, Provider provider, byte[] bytes) {
        System.out.println(name + " " + provider.getName() + " " + HexFormat.of().formatHex(bytes));
    }

    static void digests() throws Exception {
        for (String name : List.of("MD5", "sha-256", "SHA3-224", "OID.2.16.840.1.101.3.4.2.2")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            digest.update(MESSAGE);
            System.out.print(digest);
            show(name, digest.getProvider(), ((MessageDigest) digest.clone()).digest());
        }
        show("SHA-1", Security.getProvider("SUN"), MessageDigest.getInstance("SHA-1", "SUN").digest(MESSAGE));
        try {
            Mac.getInstance("HmacNone");
        } catch (NoSuchAlgorithmException e) {
            System.out.println(e);
        }
    }

    static void symmetric() throws Exception {
        SecretKeyFactory factory = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256");
        byte[] key = factory.generateSecret(new PBEKeySpec("sesame".toCharArray(), MESSAGE, 3, 256)).getEncoded();
        show("key", factory.getProvider(), key);
        Mac mac = Mac.getInstance("HmacSHA512");
        mac.init(new SecretKeySpec(key, "HmacSHA512"));
        show("mac", mac.getProvider(), mac.doFinal(MESSAGE));

        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        byte[] sealed = cipher.doFinal(MESSAGE);
        show("sealed", cipher.getProvider(), sealed);
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), cipher.getParameters());
        System.out.println(new String(cipher.doFinal(sealed)) + " " + Cipher.getMaxAllowedKeyLength("AES"));
    }

    static void randomness() throws Exception {
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(MESSAGE);
        System.out.println(seeded.nextLong());
        for (SecureRandom random :
                List.of(new SecureRandom(), SecureRandom.getInstanceStrong(), SecureRandom.getInstance("DRBG"))) {
            System.out.println(random.getAlgorithm() + " " + random.getProvider() + " "
                    + (random.nextLong() != random.nextLong()));
        }
    }

    static void signatures() throws Exception {
        for (String[] names : new String[][] {{"RSA", "SHA256withRSA"}, {"Ed25519", "Ed25519"}}) {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(names[0]);
            SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
            seeded.setSeed(MESSAGE);
            generator.initialize(names[0].equals("RSA") ? 512 : 255, seeded);
            KeyPair pair = generator.generateKeyPair();
            Signature signature = Signature.getInstance(names[1]);
            signature.initSign(pair.getPrivate());
            signature.update(MESSAGE);
            byte[] signed = signature.sign();
            show(names[1], signature.getProvider(), signed);
            X509EncodedKeySpec encoded = new X509EncodedKeySpec(pair.getPublic().getEncoded());
            signature.initVerify(KeyFactory.getInstance(names[0]).generatePublic(encoded));
            signature.update(MESSAGE);
            System.out.println(signature.verify(signed) + " " + signature.verify(signed));
        }
    }

    public static class Sum extends MessageDigestSpi {
        byte sum;

        @Override
        protected void engineUpdate(byte input) {
            sum += input;
        }

        @Override
        protected void engineUpdate(byte[] input, int offset, int length) {
            for (int i = 0; i < length; i++) {
                sum += input[offset + i];
            }
        }

        @Override
        protected byte[] engineDigest() {
            return new byte[] {sum};
        }

        @Override
        protected void engineReset() {
            sum = 0;
        }
    }

    static void ownProvider() throws Exception {
        Security.insertProviderAt(new Provider("Own", "1", "replaces MD5") {{
            put("MessageDigest.MD5", Cryptography.class.getName() + "$Sum");
        }}, 1);
        for (String name : List.of("MD5", "SHA-1")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            show(name, digest.getProvider(), digest.digest(MESSAGE));
        }
    }
}
