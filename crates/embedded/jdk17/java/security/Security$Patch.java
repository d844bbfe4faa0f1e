package java.security;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.util.Properties;
import jdk.internal.cortado.Intrinsics;

final class Security$Patch {
    private static Properties props;

    /** The master file is compiled in, and no other overrides it. */
    private static boolean loadProps(File masterFile, String extraFile, boolean overrideAll) throws IOException {
        byte[] master = Intrinsics.jdkFile("/conf/security/java.security");
        if (masterFile == null || master == null) {
            return false;
        }
        props.load(new ByteArrayInputStream(master));
        return true;
    }
}
