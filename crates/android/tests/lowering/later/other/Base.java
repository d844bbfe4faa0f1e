package other;

public class Base {
    protected String inherited() { return "protected"; }

    protected static String shared() { return "protected and static"; }
}
