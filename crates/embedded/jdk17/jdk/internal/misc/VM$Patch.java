package jdk.internal.misc;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import jdk.internal.cortado.SystemProperties;

/** An executable has no phases of booting: the JDK's code always sees a booted system. */
class VM$Patch {
    private static final int classFileMajorVersion = 61;
    private static volatile boolean hasShutDown;

    static {
        int none = 0;
    }

    public static int initLevel() {
        return 4;
    }

    public static void awaitInitLevel(int level) {}

    public static boolean isModuleSystemInited() {
        return true;
    }

    public static boolean isBooted() {
        return true;
    }

    public static void shutdown() {
        hasShutDown = true;
    }

    public static boolean isShutdown() {
        return hasShutDown;
    }

    public static long maxDirectMemory() {
        return Runtime.getRuntime().maxMemory();
    }

    public static boolean isDirectMemoryPageAligned() {
        return false;
    }

    public static String getSavedProperty(String name) {
        return SystemProperties.initial(name);
    }

    public static Map<String, String> getSavedProperties() {
        Properties initial = SystemProperties.copy();
        Map<String, String> saved = new HashMap<>();
        for (String name : initial.stringPropertyNames()) {
            saved.put(name, initial.getProperty(name));
        }
        return saved;
    }

    public static ClassLoader latestUserDefinedLoader() {
        return ClassLoader.getSystemClassLoader();
    }

    public static String[] getRuntimeArguments() {
        return jdk.internal.cortado.Inspection.options();
    }
}
