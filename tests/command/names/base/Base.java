package names.base;

public class Base {
    String shade() { return "base"; }
    public static String describe(Base base) { return base.shade(); }
    public static Base near() { return new Near(); }
}

class Near extends Base {
    @Override String shade() { return "near"; }
}
