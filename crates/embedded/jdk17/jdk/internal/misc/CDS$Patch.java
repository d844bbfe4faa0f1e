package jdk.internal.misc;

/** There is no archive of class data. */
class CDS$Patch {
    static {
        int none = 0;
    }

    public static boolean isDumpingClassList() {
        return false;
    }

    public static boolean isDumpingArchive() {
        return false;
    }

    public static boolean isSharingEnabled() {
        return false;
    }

    public static void initializeFromArchive(Class<?> c) {}

    public static long getRandomSeedForDumping() {
        return 0;
    }
}
