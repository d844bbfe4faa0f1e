package library;

class Above {
    public final String movedUp() { return "above"; }
}

public abstract class Changed extends Above {
    public final int nowFinal = "a".length();
    private static void nowPrivate() {}
    public static void nowStatic() {}
    public void nowInstance() {}
    public abstract String nowAbstract();
}

class NowHidden {
    public static int get() { return 1; }
}
