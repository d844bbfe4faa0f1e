package other;

public class Base {
    public String inherited() { return ""; }

    public static String shared() { return ""; }
}
