// absent: AbsentClasses$Gone AbsentClasses$GoneException AbsentClasses$GoneInterface
// hidden: AbsentClasses$Plugin AbsentClasses$Host
import static check.Check.*;

/** Optional dependencies: code that needs a missing class fails where it did, and its callers still load. */
public class AbsentClasses {
    static class Gone extends Present { static int field; static void call() {} }
    static class GoneException extends RuntimeException {}
    interface GoneInterface {}
    static class Present { int value = opaque(1); }
    static class Orphan extends Gone { static int get() { return 1; } }
    static class HalfOrphan implements GoneInterface { static int get() { return 2; } }

    /** The verifier loads the missing class for these two, so they cannot be linked. Their callers can. */
    static class Catches {
        static int get() { try { return opaque(3); } catch (GoneException e) { return -1; } }
    }
    static class Assigns {
        static int get(boolean uses) { return uses ? take(new Gone()) : 4; }
        static int take(Present present) { return present.value; }
    }

    static class Mentions {
        Gone field;
        static int takes(Gone gone, int n) { return n > 0 ? takes(gone, n - 1) : 5; }
        static int guarded(boolean uses) { if (uses) Gone.call(); return 6; }
    }

    /** Its public members can be listed, since those that mention the missing class are not public. */
    static class Listed {
        Listed(Gone gone) { show(gone == null); }
        static Gone same(Gone gone, int n) { return n > 0 ? same(gone, n - 1) : gone; }
    }

    /** Only the JVM has these two. Any method of a subclass may override one of theirs. */
    public static class Plugin { public static int version() { return 7; } }
    public abstract static class Host {
        protected int inherited = 8;
        public String start() { return callback(inherited) + optional(); }
        protected abstract String callback(int n);
        public String optional() { return "host"; }
    }
    static class Guest extends Host {
        protected String callback(int n) { return "guest " + n + inherited; }
        public String optional() { return "overridden"; }
    }

    static void outcome(Action action) {
        try {
            action.run();
            show("no error");
        } catch (Throwable e) {
            show("missing: " + (e instanceof NoClassDefFoundError));
        }
    }

    public static void main(String[] args) {
        outcome(() -> new Gone());
        outcome(() -> { int unused = Gone.field; });
        outcome(() -> { Object unused = new Gone[0]; });
        outcome(() -> { Object unused = Gone.class; });
        outcome(() -> { boolean unused = opaque((Object) "") instanceof Gone; });
        outcome(() -> show(opaque((Object) null) instanceof Gone));
        outcome(() -> show(Orphan.get()));
        outcome(() -> show(HalfOrphan.get()));
        if (opaque(false)) show(Catches.get() + Assigns.get(opaque(false)));
        outcome(() -> show(new Mentions().field == null));
        outcome(() -> show(Mentions.takes(null, opaque(1)) + Mentions.guarded(opaque(false))));
        outcome(() -> show(Mentions.guarded(opaque(true))));
        outcome(() -> new Listed(Listed.same(null, opaque(1))));
        show(Plugin.version() + new Guest().start() + new Present().value);
    }
}
