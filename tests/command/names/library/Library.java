package names.library;

/** The tests put it on the class path, or shrink it on its own. */
public class Library {
    public String a() { return "a"; }
    public String hook() { return "plain"; }
    public final String run() { return a() + " " + hook(); }
}
