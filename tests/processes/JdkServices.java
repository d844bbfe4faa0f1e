import java.io.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.logging.*;
import java.util.logging.Formatter;

/** What the JDK makes from names in its configuration: handlers, formatters, bundles and drivers. */
public class JdkServices {
    public static class Brief extends Formatter {
        @Override
        public String format(LogRecord record) {
            return record.getLevel().getLocalizedName() + " " + formatMessage(record) + "\n";
        }
    }

    public static class Texts extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"left", "{0} left"}};
        }
    }

    /** Only the system property names it. */
    public static class Refusing implements Driver {
        static {
            try {
                DriverManager.registerDriver(new Refusing());
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        public Connection connect(String url, Properties info) throws SQLException {
            if (acceptsURL(url)) {
                throw new SQLException("refused " + info.get("user"), "28000");
            }
            return null;
        }

        public boolean acceptsURL(String url) { return url.startsWith("jdbc:refusing:"); }
        public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return null; }
        public int getMajorVersion() { return 1; }
        public int getMinorVersion() { return 0; }
        public boolean jdbcCompliant() { return false; }
        public Logger getParentLogger() { return null; }
    }

    static void logToFile() throws IOException {
        Path file = Files.createTempFile("log", ".txt");
        String configuration = "sample.handlers = java.util.logging.MemoryHandler\nsample.level = FINE\n"
                + "java.util.logging.MemoryHandler.target = java.util.logging.FileHandler\n"
                + "java.util.logging.FileHandler.formatter = JdkServices$Brief\n"
                + "java.util.logging.FileHandler.encoding = UTF-8\n"
                + "java.util.logging.FileHandler.pattern = " + file;
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(configuration.getBytes()));
        Locale.setDefault(Locale.GERMANY);
        Logger logger = Logger.getLogger("sample", "JdkServices$Texts");
        logger.log(Level.FINE, "left", 1234.5);
        logger.finest("dropped");
        logger.severe("pushed");
        LogManager.getLogManager().reset();
        System.out.print(Files.readString(file));
        Files.delete(file);
        java.lang.ref.Reference.reachabilityFence(logger);
    }

    static void connect() {
        System.setProperty("jdbc.drivers", "JdkServices$Refusing");
        for (String url : List.of("jdbc:refusing:", "jdbc:absent:")) {
            try {
                DriverManager.getConnection(url, "me", "");
            } catch (SQLException e) {
                System.out.println(e.getMessage() + " " + e.getSQLState());
            }
        }
        System.out.println(DriverManager.drivers().count() + " " + Timestamp.valueOf("2024-02-29 01:02:03.4").toLocalDateTime());
    }

    public static void main(String[] args) throws Exception {
        logToFile();
        connect();
    }
}
