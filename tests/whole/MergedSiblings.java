// gone: Doubler Negater Thrower Skipper Crier SmallTable SmallLimits Lonely Whisper
// stays: Largest BigTable Asked AskedTwin Noisy NoisyTwin Referenced Locker LockerTwin Early EarlyTwin
import static check.Check.*;

import java.util.function.IntFunction;

/** Siblings and holders of static members that become one class, and some that must not. */
public class MergedSiblings {
    abstract static class Step {
        Step() { show("made " + describe()); }
        abstract int apply(int n);
        String describe() { return "step"; }
        long fail(long n, double unused) { return 10 / n; }
    }
    static class Largest extends Step {
        final String name;
        Largest(String name) { this.name = name; }
        Largest() { this(opaque("unnamed")); }
        int apply(int n) { for (int i = 0; i < n; i++) show(name + i + name.length() + name.trim()); return n + name.hashCode(); }
        public String toString() { return name.trim().strip().concat(name).repeat(2).intern().toUpperCase().trim().strip(); }
        String describe() { return "largest " + name + super.describe(); }
    }
    static class Doubler extends Step {
        final String label;
        Doubler(String label) { this.label = label; }
        int apply(int n) { return twice(n) + label.length(); }
        int twice(int n) { return n > 9 ? twice(n - 1) : 2 * n; }
        long fail(long n, double unused) { return super.fail(n - 1, unused); }
    }
    static class Negater extends Step {
        synchronized int apply(int n) { return Thread.holdsLock(this) ? -twice(n) : 0; }
        int twice(int n) { return n > 9 ? twice(n - 1) : n + n + 1; }
    }
    static class Thrower extends Step {
        int apply(int n) { synchronized (this) { return 1 / n; } }
        String describe() { return "thrower"; }
    }
    static class Skipper extends Step {
        static final int[] TABLE = {3, 4};
        int apply(int n) { return TABLE[n]; }
    }
    static String pick(Doubler step, int n) { return n > 0 ? pick(step, n - 1) : "doubler " + step.label; }
    static String pick(Negater step, int n) { return n > 0 ? pick(step, n - 1) : "negater " + step.twice(n); }

    /** Their constructors become one, and the class implements both interfaces. */
    interface Speaker { String speak(); }
    interface Counter { int count(); }
    static class LargestSpeaker implements Speaker, Counter {
        final String text;
        LargestSpeaker(String text) { this.text = text; }
        public String speak() { return text.trim().repeat(2).toUpperCase().concat(text).strip(); }
        public int count() { return text.indexOf('a') + text.indexOf('b') + text.length(); }
    }
    static class Crier implements Speaker {
        final String text;
        Crier(String text) { this.text = text; }
        public String speak() { return text + "!"; }
    }
    static class Whisper implements Speaker {
        final String text;
        Whisper(String text) { this.text = text; }
        public String speak() { return text.substring(9); }
    }
    static class Lonely implements Counter {
        final String text;
        Lonely(String text) { this.text = text; }
        public int count() { return text.length(); }
    }
    static void hear(Speaker speaker) { attempt(() -> show(speaker.speak())); }
    static void tally(Counter counter) { attempt(() -> show(counter.count())); }

    static class BigTable {
        static final int[] VALUES = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
        static int get(int n) { return n > 20 ? get(n - 1) : VALUES[n]; }
    }
    static class SmallTable {
        static final int[] VALUES = {7, 8};
        static int get(int n) { return n > 20 ? get(n - 1) : VALUES[n]; }
    }
    interface SmallLimits {
        long[] VALUES = {5};
        static long get(int n) { return n > 20 ? get(n - 1) : VALUES[n]; }
    }

    abstract static class Apart { abstract int id(); }
    static class Asked extends Apart { int id() { return 1; } }
    static class AskedTwin extends Apart { int id() { return 2; } }
    abstract static class Loud { abstract int id(); }
    static class Noisy extends Loud { static { show("noisy"); } int id() { return 3; } }
    static class NoisyTwin extends Loud { static { show("twin"); } int id() { return 4; } }
    static class Referenced extends Step { Referenced(int n) {} int apply(int n) { return 5; } }
    static class Locker { static synchronized boolean run(int n) { return n > 0 ? run(n - 1) : Thread.holdsLock(Locker.class); } }
    static class LockerTwin { static synchronized int run(int n) { return n > 0 ? run(n - 1) : 6; } }
    abstract static class Root {
        static final Root FIRST = new Early();
        abstract int id();
    }
    static class Early extends Root { int id() { return 7; } }
    static class EarlyTwin extends Root { int id() { return FIRST.id() + 1; } }

    public static void main(String[] args) {
        Doubler doubler = new Doubler(opaque("two"));
        Negater negater = new Negater();
        IntFunction<Step> maker = Referenced::new;
        Step[] steps = {new Largest(), new Largest("named"), doubler, negater, new Thrower(), new Skipper(), maker.apply(1)};
        for (Step step : steps) {
            for (int n = 0; n < 3; n++) {
                int input = n;
                attempt(() -> show(step.describe() + step.apply(input)));
                attempt(() -> show(step.fail(input, opaque(1))));
            }
        }
        show(pick(doubler, opaque(1)) + pick(negater, opaque(1)));
        hear(new LargestSpeaker(opaque("ab")));
        hear(new Crier(opaque("cd")));
        hear(new Whisper(opaque("ef")));
        tally(new LargestSpeaker(opaque("ba")));
        tally(new Lonely(opaque("one")));
        attempt(() -> show(BigTable.get(opaque(2)) + SmallTable.get(opaque(1)) + SmallLimits.get(opaque(0))));
        attempt(() -> show(SmallTable.get(opaque(2))));

        Apart[] apart = {new Asked(), new AskedTwin()};
        for (Apart each : apart) show(each.id() + " " + (each.getClass() == apart[0].getClass()));
        for (int n = 0; n < 2; n++) show((n == 0 ? new Noisy() : new NoisyTwin()).id());
        show(Locker.run(opaque(1)) + " " + LockerTwin.run(opaque(1)));
        for (Root each : new Root[] {Root.FIRST, new EarlyTwin()}) show(each.id());
    }
}
