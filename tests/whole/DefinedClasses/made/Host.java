package made;

public class Host {
    public static int counter = 1;
    protected String inherited(int number) { return "inherited " + number; }
    public String run() { return "not overridden"; }
}
