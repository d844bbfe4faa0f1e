package jdk.internal.cortado;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What java.lang.management reports, from the runtime and from the kernel's files. */
public final class Inspection {
    private Inspection() {}

    public static long uptimeMillis() {
        return (System.nanoTime() - Startup.startTime) / 1_000_000;
    }

    /** The system properties that the command line set. */
    public static String[] options() {
        byte[][] properties = Launch.properties();
        String[] options = new String[properties.length];
        for (int i = 0; i < options.length; i++) {
            options[i] = "-D".concat(Platform.decode(properties[i]));
        }
        return options;
    }

    public static int liveThreads() {
        synchronized (Threads.class) {
            return Threads.liveThreads;
        }
    }

    public static long startedThreads() {
        synchronized (Threads.class) {
            return Threads.startedThreads;
        }
    }

    public static int mostThreads(boolean resets) {
        synchronized (Threads.class) {
            return resets ? Threads.mostThreads = Threads.liveThreads : Threads.mostThreads;
        }
    }

    /** A file under /proc, or nothing if it cannot be read. */
    public static String read(String name) {
        try (FileInputStream file = new FileInputStream("/proc/".concat(name))) {
            return new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    /** The words that follow {@code key} on the first line of a file under /proc that starts so. */
    public static String[] words(String name, String key) {
        for (String line : read(name).split("\n")) {
            if (line.startsWith(key)) {
                java.util.StringTokenizer tokens = new java.util.StringTokenizer(line.substring(key.length()));
                String[] words = new String[tokens.countTokens()];
                for (int i = 0; i < words.length; i++) {
                    words[i] = tokens.nextToken();
                }
                return words;
            }
        }
        return new String[0];
    }

    /** The first of {@link #words} times {@code unit}, or -1 if it is no number. */
    public static long number(String name, String key, long unit) {
        String[] words = words(name, key);
        try {
            return words.length == 0 ? -1 : Long.parseLong(words[0]) * unit;
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    public static native long collections(boolean isMajor);

    public static native long pausedNanos(boolean isMajor);

    public static native long peakUsage(boolean resets);

    /** The object whose monitor a thread is waiting on or for, or null. */
    public static native Object awaitedMonitor(long peer);

    public static native Thread ownerOfAwaitedMonitor(long peer);

    /** How often a thread was blocked, or else how often it waited. */
    public static native long stops(long peer, boolean isBlocked);

    public static native long threadNanos(long peer, boolean isUserOnly);

    public static native long processNanos();
}
