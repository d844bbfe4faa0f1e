package android.util;

/** Stands in for Android's, and prints nothing. */
public class Log {
    static final StringBuilder LINES = new StringBuilder();

    public static void d(String text) { LINES.append(text); }
    public static void w(String text) { LINES.append(text); }
    public static boolean isLoggable(String tag, int level) { return LINES.length() > 1000; }
}
