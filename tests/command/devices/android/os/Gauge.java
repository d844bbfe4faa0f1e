package android.os;

/** A class of the platform that old devices lack. */
public class Gauge {
    public static int read() {
        return 7;
    }
}
