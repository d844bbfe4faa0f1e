package java.security;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import jdk.internal.cortado.Intrinsics;

final class Security$Patch {
    private static Properties props;

    /** The master file is compiled in. The one that {@code java.security.properties} names must be a local file. */
    private static boolean loadProps(File masterFile, String extraFile, boolean replacesAll) {
        byte[] master = Intrinsics.jdkFile("/conf/security/java.security");
        if (masterFile == null ? extraFile == null : master == null) {
            return false;
        }
        try (InputStream in = masterFile != null ? new ByteArrayInputStream(master) : open(extraFile)) {
            props = replacesAll ? new Properties() : props;
            props.load(in);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static InputStream open(String name) throws IOException {
        String prefix = "file:";
        return new FileInputStream(
                name.startsWith(prefix) ? sun.net.www.ParseUtil.decode(name.substring(prefix.length())) : name);
    }
}
