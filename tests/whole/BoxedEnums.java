// rule: -keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
// rule: -keep class BoxedEnums$Kept
// gone: NEVER_MADE
import static check.Check.*;

import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;

/** Each of these enums must stay one. */
public class BoxedEnums {
    enum Listed { A, B }
    enum Locked { A, B }
    enum LockedInside {
        A, B;
        synchronized boolean holds() { return Thread.holdsLock(this); }
    }
    enum InSet { A, B }
    enum Captured { A, B }
    enum Referenced { A, B }
    enum Tested { A, B }
    enum AsArray { A, B }
    enum Kept { A, B }
    enum Counting {
        A, B;
        int count;
    }
    enum Noisy {
        A, B;
        Noisy() { show("made " + ordinal()); }
    }
    enum Chatty {
        A, B;
        public String toString() { return note("text", name()); }
    }
    interface Named {
        default String label() { return getClass().isEnum() + " " + this; }
    }
    enum Inheriting implements Named { A, B }

    /** As ints, the constructors would be alike. */
    enum Left { A, B }
    enum Right { A, B }
    static class Pair {
        final String text;

        Pair(Left left) { text = "left " + left; }
        Pair(Right right) { text = "right " + right; }
        Pair(int number) { text = "number " + number; }
    }

    /** Only the rule would have it initialized. */
    enum Mentioned {
        NEVER_MADE;
        static { show("initialized"); }
    }

    static boolean isAbsent(Mentioned mentioned) { return mentioned == null; }

    public static void main(String[] args) throws Exception {
        show(List.of(Listed.B).get(0).ordinal());
        Locked lock = opaque(0) == 0 ? Locked.A : Locked.B;
        synchronized (lock) {
            show(lock.ordinal());
        }
        show(LockedInside.B.holds());
        show(EnumSet.allOf(InSet.class));
        Captured captured = Captured.values()[opaque(1)];
        attempt(() -> show(captured.name()));
        Function<Referenced, String> name = Referenced::name;
        attempt(() -> show(name.apply(opaque(0) == 0 ? Referenced.B : null)));
        show(opaque((Object) "") instanceof Tested || Tested.A.ordinal() == 0);
        Object[] objects = AsArray.values();
        show(objects[opaque(1)]);
        show(Kept.B.ordinal() + " " + Class.forName("BoxedEnums$Kept").getEnumConstants().length);
        Counting.B.count++;
        show(Counting.A.count + " " + Counting.B.count);
        show("before");
        show(Noisy.B.ordinal());
        show(Chatty.A + note("between", "") + Chatty.B);
        show(Inheriting.B.label());
        for (int i = 0; i < 2; i++) {
            show(new Pair(Left.values()[i]).text + new Pair(Right.values()[i]).text + new Pair(i).text);
        }
        show(isAbsent(null));
    }
}
