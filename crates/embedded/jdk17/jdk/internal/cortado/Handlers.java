package jdk.internal.cortado;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Arrays;
import sun.net.www.ParseUtil;

/** Opens the URLs of files and resources, and parses those of the protocols that were not compiled. */
public final class Handlers extends URLStreamHandler {
    private final int defaultPort;

    private Handlers(int defaultPort) {
        this.defaultPort = defaultPort;
    }

    /** The handler of a protocol, or null. */
    public static URLStreamHandler of(String protocol) {
        return switch (protocol) {
            case Resources.PROTOCOL, "file", "jmod" -> new Handlers(-1);
            case "jar" -> new sun.net.www.protocol.jar.Handler();
            case "jrt" -> orParser(ofImage(), -1);
            case "mailto" -> orParser(ofNetwork(protocol), -1);
            case "ftp" -> orParser(ofNetwork(protocol), 21);
            case "http" -> orParser(ofNetwork(protocol), 80);
            case "https" -> orParser(ofHttps(), 443);
            default -> null;
        };
    }

    private static URLStreamHandler orParser(URLStreamHandler compiled, int defaultPort) {
        return compiled == null ? new Handlers(defaultPort) : compiled;
    }

    public static URLConnection openInJar(URL url) throws IOException {
        URLConnection connection = openJar(url);
        if (connection == null) {
            throw notCompiled("jar", "JarURLConnection");
        }
        return connection;
    }

    private static Error notCompiled(String protocol, String className) {
        String name = "sun.net.www.protocol." + protocol + '.' + className;
        return ImageClasses.notCompiled("the protocol " + protocol, name, " { <init>(...); }");
    }

    // These four are behind gates, and return null where the program seems to open no such URL.

    private static URLConnection openJar(URL url) throws IOException {
        return new sun.net.www.protocol.jar.JarURLConnection(url, new sun.net.www.protocol.jar.Handler());
    }

    private static URLStreamHandler ofImage() {
        return new sun.net.www.protocol.jrt.Handler();
    }

    private static URLStreamHandler ofNetwork(String protocol) {
        return switch (protocol) {
            case "ftp" -> new sun.net.www.protocol.ftp.Handler();
            case "mailto" -> new sun.net.www.protocol.mailto.Handler();
            default -> new sun.net.www.protocol.http.Handler();
        };
    }

    private static URLStreamHandler ofHttps() {
        return new sun.net.www.protocol.https.Handler();
    }

    @Override
    protected int getDefaultPort() {
        return defaultPort;
    }

    /** Hosts are compared by name, as when they do not resolve. */
    @Override
    protected InetAddress getHostAddress(URL url) {
        return null;
    }

    @Override
    protected URLConnection openConnection(URL url) throws IOException {
        return switch (url.getProtocol()) {
            case Resources.PROTOCOL -> new ResourceConnection(url);
            case "file" -> new FileConnection(url);
            case "jmod" -> throw new IOException("Can't connect to jmod URL");
            default -> throw notCompiled(url.getProtocol(), "Handler");
        };
    }

    @Override
    protected URLConnection openConnection(URL url, java.net.Proxy proxy) throws IOException {
        return openConnection(url);
    }

    private static String contentType(URL url) {
        String type = URLConnection.guessContentTypeFromName(url.getPath());
        return type == null ? "content/unknown" : type;
    }

    private static final class ResourceConnection extends URLConnection {
        private final byte[] bytes;

        ResourceConnection(URL url) {
            super(url);
            String path = ParseUtil.decode(url.getPath());
            String name = path.startsWith("/") ? path.substring(1) : path;
            byte[] found = Resources.find(name);
            bytes = found == null && Resources.isDirectory(name) ? new byte[0] : found;
        }

        @Override
        public void connect() throws IOException {
            if (bytes == null) {
                throw new FileNotFoundException(url.toString());
            }
            connected = true;
        }

        @Override
        public InputStream getInputStream() throws IOException {
            connect();
            return new ByteArrayInputStream(bytes);
        }

        @Override
        public long getContentLengthLong() {
            return bytes == null ? -1 : bytes.length;
        }

        @Override
        public String getContentType() {
            return contentType(url);
        }

        @Override
        public long getLastModified() {
            return 0;
        }
    }

    private static final class FileConnection extends URLConnection {
        private final File file;
        private InputStream stream;

        FileConnection(URL url) {
            super(url);
            file = new File(ParseUtil.decode(url.getPath()));
        }

        @Override
        public void connect() throws IOException {
            if (!connected) {
                String[] names = file.list();
                stream = names == null ? new BufferedInputStream(new FileInputStream(file)) : listing(names);
                connected = true;
            }
        }

        private static InputStream listing(String[] names) {
            Arrays.sort(names, String.CASE_INSENSITIVE_ORDER);
            StringBuilder text = new StringBuilder();
            for (String name : names) {
                text.append(name).append('\n');
            }
            return new ByteArrayInputStream(text.toString().getBytes());
        }

        @Override
        public InputStream getInputStream() throws IOException {
            connect();
            return stream;
        }

        @Override
        public long getContentLengthLong() {
            return file.length();
        }

        @Override
        public String getContentType() {
            return contentType(url);
        }

        @Override
        public long getLastModified() {
            return file.lastModified();
        }
    }
}
