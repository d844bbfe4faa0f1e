// reflective
// gone: UNUSED
import static check.Check.*;

import java.beans.*;
import java.io.ByteArrayInputStream;
import java.security.*;
import java.util.*;
import java.util.logging.*;
import javax.management.*;

/** The JDK reflects on what it is given, and makes classes that a string names. */
public class LibraryReflection {
    public static class Printer extends Handler {
        public void publish(LogRecord record) { show("handled " + record.getMessage() + " from " + record.getSourceMethodName()); }
        public void flush() {}
        public void close() {}
    }

    public static class Digest extends MessageDigestSpi {
        protected void engineUpdate(byte input) {}
        protected void engineUpdate(byte[] input, int offset, int length) {}
        protected byte[] engineDigest() { return new byte[] {42}; }
        protected void engineReset() {}
    }

    static class Own extends Provider {
        Own() {
            super("Own", "1", "");
            put("MessageDigest.Own", Digest.class.getName());
        }
    }

    public static class Words extends ListResourceBundle {
        protected Object[][] getContents() { return new Object[][] {{"word", "root"}}; }
    }

    public static class Words_fr extends ListResourceBundle {
        protected Object[][] getContents() { return new Object[][] {{"word", "racine"}}; }
    }

    public static class Unrelated { public String getText() { return "UNUSED"; } }

    static void log() {
        Logger.getLogger("own").info("message");
    }

    public static void main(String[] arguments) throws Exception {
        for (PropertyDescriptor property : Introspector.getBeanInfo(beans.Bean.class, Object.class).getPropertyDescriptors()) {
            show(property.getName() + " " + property.getPropertyType() + " " + property.getReadMethod().invoke(new beans.Bean()));
        }
        MBeanServer server = MBeanServerFactory.newMBeanServer();
        ObjectName name = new ObjectName("own:type=Bean");
        server.registerMBean(new beans.Bean(), name);
        show(server.getAttribute(name, "Size"));
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream("handlers=LibraryReflection$Printer".getBytes()));
        log();
        show(MessageDigest.getInstance("Own", new Own()).digest()[0]);
        show(ResourceBundle.getBundle("LibraryReflection$Words", Locale.FRENCH).getString("word"));
    }
}
