package library;

public class Changed {
    public int removedField, nowFinal;
    public static void removedMethod(int n) {}
    public static void nowPrivate() {}
    public void nowStatic() {}
    public static void nowInstance() {}
    public String movedUp() { return ""; }
    public String nowAbstract() { return ""; }
}
