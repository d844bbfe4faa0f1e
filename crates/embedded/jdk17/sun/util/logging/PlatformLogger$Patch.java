package sun.util.logging;

import java.util.ResourceBundle;

/** The JDK's own rare warnings go straight to standard error, so that they do not reach java.util.logging. */
class PlatformLogger$Patch {
    private PlatformLogger$Patch(PlatformLogger.Bridge bridge) {}

    public static PlatformLogger$Patch getLogger(String name) {
        return new PlatformLogger$Patch(PlatformLogger.Bridge.convert(new ErrorLogger(name)));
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
