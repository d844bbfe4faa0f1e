import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.HexFormat;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/** Signed jars, and TLS on the loopback interface, with a key and a certificate that it makes for the run. */
public class Certificates {
    static final int INTEGER = 2, BITS = 3, OCTETS = 4, TIME = 0x17, SEQUENCE = 0x30, SET = 0x31, FIRST = 0xa0;
    static final byte[] ONE = der(INTEGER, new byte[] {1});
    static final byte[] NAME = new X500Principal("CN=localhost").getEncoded();
    static final byte[] SHA256 = der(SEQUENCE, identifier("608648016503040201"));
    static final byte[] SHA256_WITH_ECDSA = der(SEQUENCE, identifier("2a8648ce3d040302"));

    static KeyPair keys;
    static Certificate certificate;

    public static void main(String[] args) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        keys = generator.generateKeyPair();
        // RFC 5280, version 1.
        byte[] validity = der(SEQUENCE, der(TIME, "200101000000Z".getBytes()), der(TIME, "491231000000Z".getBytes()));
        byte[] signed = der(SEQUENCE, ONE, SHA256_WITH_ECDSA, NAME, validity, NAME, keys.getPublic().getEncoded());
        byte[] encoded = der(SEQUENCE, signed, SHA256_WITH_ECDSA, der(BITS, new byte[1], sign(signed)));
        certificate = CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
        readJar("as signed");
        readJar("changed");
        serve();
    }

    static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        int size = content.size();
        ByteArrayOutputStream item = new ByteArrayOutputStream();
        item.write(tag);
        if (size > 0x7f) {
            item.writeBytes(size > 0xff ? new byte[] {(byte) 0x82, (byte) (size >> 8)} : new byte[] {(byte) 0x81});
        }
        item.write(size);
        item.writeBytes(content.toByteArray());
        return item.toByteArray();
    }

    static byte[] identifier(String hex) {
        return der(6, HexFormat.of().parseHex(hex));
    }

    static byte[] sign(byte[] bytes) throws Exception {
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        signature.update(bytes);
        return signature.sign();
    }

    static String digest(String text) throws Exception {
        return Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes()));
    }

    static void readJar(String content) throws Exception {
        String section = "Name: a.txt\r\nSHA-256-Digest: " + digest("as signed") + "\r\n\r\n";
        String manifest = "Manifest-Version: 1.0\r\n\r\n" + section;
        byte[] list = ("Signature-Version: 1.0\r\nSHA-256-Digest-Manifest: " + digest(manifest)
                + "\r\n\r\nName: a.txt\r\nSHA-256-Digest: " + digest(section) + "\r\n\r\n").getBytes();
        // RFC 2315.
        byte[] signer = der(SEQUENCE, ONE, der(SEQUENCE, NAME, ONE), SHA256, SHA256_WITH_ECDSA, der(OCTETS, sign(list)));
        byte[] data = der(SEQUENCE, ONE, der(SET, SHA256), der(SEQUENCE, identifier("2a864886f70d010701")),
                der(FIRST, certificate.getEncoded()), der(SET, signer));
        byte[] block = der(SEQUENCE, identifier("2a864886f70d010702"), der(FIRST, data));

        Path path = Files.createTempFile("signed", ".jar");
        String[] names = {JarFile.MANIFEST_NAME, "META-INF/A.SF", "META-INF/A.EC", "a.txt"};
        byte[][] contents = {manifest.getBytes(), list, block, content.getBytes()};
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(path))) {
            for (int i = 0; i < names.length; i++) {
                out.putNextEntry(new ZipEntry(names[i]));
                out.write(contents[i]);
            }
        }
        try (JarFile jar = new JarFile(path.toFile())) {
            JarEntry entry = jar.getJarEntry("a.txt");
            System.out.println(new String(jar.getInputStream(entry).readAllBytes()));
            System.out.println(entry.getCodeSigners().length + " " + entry.getCertificates()[0].equals(certificate));
            try (InputStream in = new URL(new URL("jar:" + path.toUri() + "!/META-INF/"), "../a.txt").openStream()) {
                System.out.println("by URL " + new String(in.readAllBytes()));
            }
        } catch (SecurityException e) {
            System.out.println(e);
        }
        Files.delete(path);
    }

    static SSLContext context(boolean trustsCertificate) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        char[] password = "for this run".toCharArray();
        store.setKeyEntry("own", keys.getPrivate(), password, new Certificate[] {certificate});
        KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(store, password);
        TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(trustsCertificate ? store : null);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }

    static void serve() throws Exception {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context(true)));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("encrypted".getBytes());
            exchange.close();
        });
        server.start();
        for (boolean trustsCertificate : new boolean[] {true, false}) {
            URL url = new URL("https://localhost:" + server.getAddress().getPort() + "/");
            HttpsURLConnection connection = (HttpsURLConnection) url.openConnection();
            connection.setSSLSocketFactory(context(trustsCertificate).getSocketFactory());
            try (InputStream in = connection.getInputStream()) {
                System.out.println(connection.getCipherSuite() + " " + new String(in.readAllBytes()));
            } catch (SSLHandshakeException e) {
                System.out.println("not trusted");
            }
        }
        server.stop(0);
    }
}
