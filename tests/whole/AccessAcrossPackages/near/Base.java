package near;

import static check.Check.opaque;

public class Base {
    protected int field = opaque(1);

    protected Base() {}
    protected int guarded() { return field * 2; }
    protected static int guardedStatic() { return opaque(3); }
    public int overridden() { return opaque(10); }
    public static int callsGuarded(Base base) { return base.guarded() + base.field; }
}
