package jdk.internal.cortado;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ListResourceBundle;
import java.util.ResourceBundle;

/** The JDK's own resources and bundles. An executable has those that its string literals name. */
public final class JdkResources {
    private static final String CLASS_SUFFIX = ".class";
    private static final Pack PACK = new Pack(Intrinsics.image().jdkResources);

    private JdkResources() {}

    /** Null if there is none. */
    public static InputStream open(String path) {
        byte[] bytes = path.isEmpty() || path.endsWith(CLASS_SUFFIX) ? null : PACK.file(path);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    /** What an instance of the bundle class with this binary name would be, or null. */
    public static ResourceBundle bundle(String name) {
        Object[][] contents = PACK.contents(name.replace('.', '/').concat(CLASS_SUFFIX));
        return contents == null ? null : new Messages(contents);
    }

    private static final class Messages extends ListResourceBundle {
        private final Object[][] contents;

        Messages(Object[][] contents) {
            this.contents = contents;
        }

        @Override
        protected Object[][] getContents() {
            return contents;
        }
    }
}
