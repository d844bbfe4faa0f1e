package far;

import near.Base;

public class Remote extends Base {
    /** Inlined here, this would use a protected member through another subclass, which the verifier rejects. */
    public int viaSibling(Base sibling) { return Base.callsGuarded(sibling); }
    public static int viaSelf(Remote self) { return self.guarded() + self.field; }
}
