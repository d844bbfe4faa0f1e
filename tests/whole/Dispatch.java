import static check.Check.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;

/** Default methods, bridges, `super` calls and the library's calls reach the same bodies. */
public class Dispatch {
    interface General { default String who() { return "general"; } }
    interface Specific extends General { default String who() { return "specific<" + General.super.who(); } }
    interface Abstracted extends General { String who(); }
    interface Unrelated { default String who() { return "unrelated"; } }
    static class TakesGeneral implements General {}
    static class TakesSpecific extends TakesGeneral implements Specific {}
    static class CallsSuper extends TakesSpecific { public String who() { return "super<" + super.who(); } }
    static class Provides { public String who() { return "inherited"; } }
    static class ClassWins extends Provides implements Specific {}
    static class Fills extends Provides implements Abstracted {}
    static class Chooses implements Specific, Unrelated { public String who() { return Unrelated.super.who(); } }
    abstract static class Miranda implements Abstracted { String twice() { return who() + who(); } }
    static class BelowMiranda extends Miranda { public String who() { return "miranda"; } }

    static class Box<T> { String take(T value) { return "box"; } Object make() { return "object"; } }
    static class TextBox extends Box<String> {
        String take(String value) { return "text"; }
        String make() { return "string<" + super.make(); }
    }
    static class DeepBox extends TextBox { String take(String value) { return "deep<" + super.take(value); } }
    interface Source<T> { T get(); }
    interface TextSource extends Source<String> { default String get() { return "default text"; } }
    static class Plain { public String get() { return "plain"; } }
    static class Bridged extends Plain implements Source<String> {}
    static class BelowBridge extends Bridged { public String get() { return "below<" + super.get(); } }
    static class ByDefault implements TextSource {}

    /** Only a subclass makes these methods the library's to call. */
    static class Unaware {
        public void run() { show("run by the library"); }
        public int compare(Object a, Object b) { return b.toString().compareTo(a.toString()); }
    }
    @SuppressWarnings("rawtypes")
    static class Aware extends Unaware implements Runnable, Comparator {}
    interface Numbers extends Iterable<Integer> {
        default java.util.Iterator<Integer> iterator() { return List.of(1, 2).iterator(); }
    }
    interface Describes { String toString(); int hashCode(); }
    static class Key implements Describes {
        public boolean equals(Object other) { return other instanceof Key; }
        public int hashCode() { return 1; }
        public String toString() { return "key"; }
    }
    static class OwnList extends ArrayList<String> implements Sized {}
    interface Sized { int size(); }
    static class OwnSize implements Sized { public int size() { return 77; } }

    /** No instance selects this body, but a `super` call reaches it. */
    abstract static class Shadowed { String name() { return "shadowed"; } String other() { return "never"; } }
    static class Between extends Shadowed {}
    static class Shadows extends Between {
        String name() { return "shadows"; }
        String other() { return super.name(); }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        General[] generals = {new TakesGeneral(), new TakesSpecific(), new CallsSuper(), new ClassWins(), new Fills(),
            new Chooses(), (Abstracted) () -> "lambda"};
        for (General each : generals) show(each.who());
        show(opaque(new BelowMiranda()).twice() + opaque(new Provides()).who());
        for (Box each : new Box[] {new Box<>(), new TextBox(), new DeepBox()}) {
            show(each.take("") + " " + each.make());
            attempt(() -> each.take(1));
        }
        for (Source<?> each : new Source<?>[] {new Bridged(), new BelowBridge(), new ByDefault()}) show(each.get());
        new Thread(new Aware()).run();
        TreeSet<String> sorted = new TreeSet<>(new Aware());
        sorted.addAll(List.of("a", "b"));
        show(sorted);
        new Numbers() {}.forEach(n -> show(n));
        Describes describes = opaque(new Key());
        show(new HashSet<>(List.of(new Key(), describes)) + describes.toString() + describes.hashCode());
        for (Sized each : new Sized[] {new OwnList(), new OwnSize()}) show(each.size());
        Shadowed shadowed = opaque(new Shadows());
        show(shadowed.name() + " " + shadowed.other());
    }
}
