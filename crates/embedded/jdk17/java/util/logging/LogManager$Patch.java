package java.util.logging;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import jdk.internal.cortado.Intrinsics;

/** Compiled as a part of java.base, so it cannot name the classes of its own module. */
class LogManager$Patch {
    private volatile boolean readPrimordialConfiguration;

    public native void readConfiguration() throws IOException;

    public native void readConfiguration(InputStream source) throws IOException;

    /** The JDK's default configuration is compiled in, with the classes that one may name. */
    private void readPrimordialConfiguration() {
        Intrinsics.keep("java.util.logging.ConsoleHandler");
        Intrinsics.keep("java.util.logging.FileHandler");
        Intrinsics.keep("java.util.logging.MemoryHandler");
        Intrinsics.keep("java.util.logging.SimpleFormatter");
        Intrinsics.keep("java.util.logging.StreamHandler");
        Intrinsics.keep("java.util.logging.XMLFormatter");
        if (readPrimordialConfiguration) {
            return;
        }
        readPrimordialConfiguration = true;
        byte[] defaults = Intrinsics.jdkFile("/conf/logging.properties");
        try {
            if (System.getProperty("java.util.logging.config.class") != null
                    || System.getProperty("java.util.logging.config.file") != null) {
                readConfiguration();
            } else if (defaults != null) {
                readConfiguration(new ByteArrayInputStream(defaults));
            }
            jdk.internal.logger.BootstrapLogger.redirectTemporaryLoggers();
        } catch (IOException | RuntimeException e) {
            // As on HotSpot, logging then has no handlers.
        }
    }
}
