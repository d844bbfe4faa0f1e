package library;

public class NowHidden {
    public static int get() { return 1; }
}
