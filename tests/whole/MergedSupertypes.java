// gone: Sized AbstractBag Upper Marker Defaults Tabled
// stays: Shared Stored Announced
import static check.Check.*;

/** Supertypes that vanish into their only subtype, interfaces that nothing needs, and some that must stay. */
public class MergedSupertypes {
    interface Sized {
        int size(int n);
        default int half(int n) { return n > 0 ? half(n - 1) : 10 / size(n); }
        static int none(int n) { return n > 0 ? none(n - 1) : 0; }
    }
    abstract static class AbstractBag implements Sized {
        final int count;
        AbstractBag(int count) { this.count = 100 / count; }
        public int size(int n) { return n > 0 ? size(n - 1) : count; }
        /** It makes an object of the class that it will be part of. */
        AbstractBag copy(int n) { return n > 0 ? copy(n - 1) : new Bag(count); }
        public String toString() { return "abstract " + super.equals(null); }
    }
    static class Bag extends AbstractBag {
        final int count;
        Bag(int count) { super(count - 1); this.count = count; }
        public int size(int n) { return super.size(0) + count; }
        public String toString() { return "bag " + super.toString() + super.equals(this); }
        public boolean equals(Object other) { return false; }
    }
    static class Holder {
        final String text;
        Holder(Sized sized) { text = "sized " + sized.half(1); }
        Holder(Bag bag) { text = "bag " + bag.count; }
    }
    interface Measure { int of(Sized sized); default int of(Bag bag) { return -bag.count; } }

    interface Defaults { default int level(int n) { return n > 0 ? level(n - 1) : 1; } }
    interface Levelled extends Defaults { default int level(int n) { return Defaults.super.level(0) + 1; } }
    interface Marker {}
    interface Upper extends Runnable {}
    static class Low implements Levelled, Marker, Upper { public void run() { show("low"); } }
    static class High implements Levelled, Marker, Upper {
        public int level(int n) { return Levelled.super.level(n) * 10; }
        public void run() { show("high"); }
    }

    abstract static class Tabled { static final int[] FIRST = {1, 2}; int first(int n) { return FIRST[n]; } }
    static class Table extends Tabled { static final int[] SECOND = {3, 4}; int second(int n) { return SECOND[n]; } }

    abstract static class Shared { abstract int id(); }
    static class OnlyDirect extends Shared { int id() { return 1; } }
    static class OtherDirect extends Shared { int id() { return 2; } }
    abstract static class Stored {}
    static class Item extends Stored {}
    abstract static class Announced { static int get(int n) { return n > 0 ? get(n - 1) : 3; } }
    static class Announcer extends Announced { static { show("announcer"); } }

    public static void main(String[] args) {
        int n = opaque(1);
        Bag bag = new Bag(n + 4);
        Sized sized = bag.copy(n);
        show(bag + " " + sized.half(n) + Sized.none(n));
        attempt(() -> show(new Bag(n)));
        for (int i = 0; i < 2; i++) show(new Holder(sized).text + new Holder(bag).text);
        Measure measure = it -> it.size(n);
        show(measure.of(sized) + " " + measure.of(bag));
        for (Levelled each : new Levelled[] {new Low(), new High()}) {
            show(each.level(n));
            ((Runnable) each).run();
        }
        Table table = opaque(new Table());
        show(table.first(n) + table.second(n));
        for (Shared each : new Shared[] {new OnlyDirect(), new OtherDirect()}) show(each.id());
        show(opaque((Object) new Stored[] {new Item()}) instanceof Item[]);
        show(Announced.get(n));
        show(opaque(new Announcer()) != null);
    }
}
