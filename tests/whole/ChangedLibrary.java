import static check.Check.*;

import library.*;

/** The program was compiled against another version of its library. Each link error stays, at its place. */
public class ChangedLibrary {
    static class Incomplete implements Service { public String old() { return "old"; } }
    static class Conflicted implements Service, Extra { public String old() { return "conflicted"; } }
    static class Extends extends Changed { String callsSuper() { return super.movedUp() + super.nowAbstract(); } }

    static void outcome(Action action) {
        try {
            action.run();
            show("no error");
        } catch (Throwable e) {
            show(e.toString().split(":")[0]);
        }
    }

    static String describe(Level level) {
        switch (level) {
            case LOW: return "low";
            case REMOVED: return "removed";
            case HIGH: return "high";
            default: return "new";
        }
    }

    public static void main(String[] args) {
        Changed changed = new Extends();
        outcome(() -> Changed.removedMethod(note("argument", 1)));
        outcome(() -> { int unused = changed.removedField; });
        outcome(() -> Changed.nowPrivate());
        outcome(() -> changed.nowStatic());
        outcome(() -> Changed.nowInstance());
        outcome(() -> changed.nowFinal = 2);
        outcome(() -> new Changed());
        outcome(() -> NowHidden.get());
        outcome(() -> show(changed.movedUp() + changed.nowFinal));
        outcome(() -> show(new Extends().callsSuper()));
        outcome(() -> show(changed.nowAbstract()));
        outcome(() -> show(Service.callAdded(new Incomplete())));
        outcome(() -> show(Service.callShared(new Incomplete())));
        outcome(() -> {
            try {
                show(Service.callShared(new Conflicted()));
            } catch (IncompatibleClassChangeError e) {
                // HotSpot throws this class or its subclass AbstractMethodError, by the kind of call.
                show("conflict");
            }
        });
        outcome(() -> { Service service = new NoLongerService(); show(service.old()); });
        for (Level each : Level.values()) show(describe(each));
    }
}
