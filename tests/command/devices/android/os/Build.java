package android.os;

/** A stand-in for the platform's class. */
public class Build {
    public static class VERSION {
        public static final int SDK_INT = Integer.getInteger("level", 28);
    }
}
