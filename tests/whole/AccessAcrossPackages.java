import static check.Check.*;

import far.Remote;
import near.Base;
import near.Facade;

/** Code that is inlined or moved may use only what its new place can reach. */
public class AccessAcrossPackages {
    static class Local extends Base {
        int usesProtected() { return guarded() + field + guardedStatic(); }
        int callsSuper() { return super.overridden(); }
        @Override
        public int overridden() { return 20; }
        Runnable later() { return () -> show(super.overridden() + guarded()); }
    }

    /** The library's protected members cannot be widened. */
    static class Sequence extends java.util.ArrayList<String> {
        int changes() { return modCount; }
        void dropFirst() { removeRange(0, 1); }
        int plainSize() { return super.size(); }
        @Override
        public int size() { return -1; }
    }

    static class Sheep implements Cloneable {
        int wool = opaque(3);
        Sheep copy() throws CloneNotSupportedException { return (Sheep) clone(); }
    }

    static class Uncloneable {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    public static void main(String[] args) throws Exception {
        show(Facade.usesPackageMethod() + Facade.usesPrivateField() + Facade.usesNest());
        show(Facade.makesHidden().overridden());
        show(Facade.passesHidden(Facade.makesHidden()));
        show(Facade.testsHidden(opaque("")) + " " + Facade.arrayOfHidden().length + " " + Facade.catchesHidden());
        show(Facade.lambda().getAsInt());
        show(Facade.inheritedStatic() + Facade.INHERITED + Facade.makesVisible().inherited());
        show(Facade.makesProtected().overridden() + Facade.libraryHidden(new StringBuilder("abc")));
        Local local = new Local();
        show(local.usesProtected() + " " + local.callsSuper() + " " + local.overridden());
        local.later().run();
        show(new Remote().viaSibling(local) + Remote.viaSelf(new Remote()));
        Sequence sequence = new Sequence();
        sequence.add("a");
        sequence.add("b");
        sequence.dropFirst();
        show(sequence.changes() + " " + sequence.plainSize() + " " + sequence.size());
        show(new Sheep().copy().wool);
        attempt(() -> new Uncloneable().copy());
    }
}
