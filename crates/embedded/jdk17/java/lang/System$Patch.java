package java.lang;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Properties;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Support;
import jdk.internal.cortado.SystemProperties;
import jdk.internal.misc.Unsafe;

public final class System$Patch {
    private static final int STREAM_BUFFER_SIZE = 128;

    public static InputStream in;
    public static PrintStream out;
    public static PrintStream err;
    /** Null until the program asks for them all or changes one. */
    private static Properties props;
    private static String lineSeparator;

    static {
        int none = 0;
    }

    public static void initialize() {
        setJavaLangAccess();
        lineSeparator = SystemProperties.initial("line.separator");
        in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
        out = standardStream(FileDescriptor.out, "sun.stdout.encoding");
        err = standardStream(FileDescriptor.err, "sun.stderr.encoding");
    }

    private static native void setJavaLangAccess();

    private static PrintStream standardStream(FileDescriptor descriptor, String encodingProperty) {
        String encoding = SystemProperties.initial(encodingProperty);
        Charset charset = encoding == null ? null : java.nio.charset.Charset$Patch.standard(encoding);
        BufferedOutputStream bytes = new BufferedOutputStream(new FileOutputStream(descriptor), STREAM_BUFFER_SIZE);
        return new PrintStream(bytes, true, charset == null ? Charset.defaultCharset() : charset);
    }

    private static void setIn0(InputStream stream) {
        in = stream;
    }

    private static void setOut0(PrintStream stream) {
        out = stream;
    }

    private static void setErr0(PrintStream stream) {
        err = stream;
    }

    public static void arraycopy(Object source, int sourceStart, Object target, int targetStart, int length) {
        Memory.arraycopy(source, sourceStart, target, targetStart, length);
    }

    public static int identityHashCode(Object object) {
        return Memory.identityHashCode(object);
    }

    @SuppressWarnings("removal")
    public static SecurityManager getSecurityManager() {
        return null;
    }

    @SuppressWarnings("removal")
    public static void setSecurityManager(SecurityManager manager) {
        if (manager != null) {
            throw Support.unsupported("installing a security manager");
        }
    }

    private static native void checkKey(String key);

    public static Properties getProperties() {
        synchronized (SystemProperties.class) {
            if (props == null) {
                Properties initial = SystemProperties.copy();
                // Readers take no lock.
                Unsafe.getUnsafe().storeFence();
                props = initial;
            }
            return props;
        }
    }

    public static void setProperties(Properties properties) {
        synchronized (SystemProperties.class) {
            props = properties;
        }
    }

    public static String getProperty(String key) {
        checkKey(key);
        Properties current = props;
        return current == null ? SystemProperties.initial(key) : current.getProperty(key);
    }

    public static String getProperty(String key, String fallback) {
        String value = getProperty(key);
        return value == null ? fallback : value;
    }

    public static String setProperty(String key, String value) {
        checkKey(key);
        return (String) getProperties().setProperty(key, value);
    }

    public static String clearProperty(String key) {
        checkKey(key);
        return (String) getProperties().remove(key);
    }

    public static String mapLibraryName(String name) {
        return "lib".concat(name).concat(".so");
    }
}
