package sun.util.logging;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.ResourceBundle;
import jdk.internal.logger.LazyLoggers;

/** Unless the program uses java.util.logging, the JDK's own rare warnings go straight to standard error. */
class PlatformLogger$Patch {
    private static Map<String, WeakReference<PlatformLogger$Patch>> loggers;

    private PlatformLogger$Patch(PlatformLogger.Bridge bridge) {}

    public static synchronized PlatformLogger$Patch getLogger(String name) {
        PlatformLogger$Patch logger = loggers.containsKey(name) ? loggers.get(name).get() : null;
        if (logger == null) {
            System.Logger target = throughLogging(name);
            logger = new PlatformLogger$Patch(PlatformLogger.Bridge.convert(target == null ? new ErrorLogger(name) : target));
            loggers.put(name, new WeakReference<>(logger));
        }
        return logger;
    }

    /** A gate makes this return null if nothing else reaches java.util.logging. */
    private static System.Logger throughLogging(String name) {
        return LazyLoggers.getLazyLogger(name, PlatformLogger.class.getModule());
    }

    private static final class ErrorLogger implements System.Logger {
        private final String name;

        ErrorLogger(String name) {
            this.name = name;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isLoggable(Level level) {
            return level != Level.OFF && level.getSeverity() >= Level.INFO.getSeverity();
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
            if (isLoggable(level)) {
                System.err.println(level.getName() + ": " + message);
                if (thrown != null) {
                    thrown.printStackTrace();
                }
            }
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String format, Object... parameters) {
            String message = format;
            for (int i = 0; parameters != null && i < parameters.length; i++) {
                message = message.replace("{" + i + '}', String.valueOf(parameters[i]));
            }
            log(level, bundle, message, (Throwable) null);
        }
    }
}
