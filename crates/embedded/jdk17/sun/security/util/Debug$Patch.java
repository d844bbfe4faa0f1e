package sun.security.util;

class Debug$Patch {
    static {
        int none = 0;
    }

    public static Debug getInstance(String option) {
        return null;
    }

    public static Debug getInstance(String option, String prefix) {
        return null;
    }

    public static boolean isOn(String option) {
        return false;
    }
}
