package sun.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Properties;
import jdk.internal.cortado.Intrinsics;

class NetProperties$Patch {
    private static Properties props;

    private static void loadDefaultProperties() throws IOException {
        byte[] defaults = Intrinsics.jdkFile("/conf/net.properties");
        if (defaults != null) {
            props.load(new ByteArrayInputStream(defaults));
        }
    }
}
