import static check.Check.*;

import one.Top;
import two.Middle;

/** Widening, renaming, repackaging and new signatures must neither make an override nor break one. */
public class AccidentalOverrides {
    interface Greets { default String greet(int n) { return n > 0 ? greet(n - 1) : "default"; } }
    static class Secretive {
        private String greet(int n) { return n > 0 ? greet(n - 1) : "private"; }
        private String other(int n) { return n > 0 ? other(n - 1) : "other"; }
        String both() { return greet(opaque(1)) + other(opaque(1)); }
    }
    static class Speaks extends Secretive implements Greets {}

    static class Parent {
        private String own(int n) { return n > 0 ? own(n - 1) : "parent"; }
        String field = opaque("parent's field");
        static String hidden(int n) { return n > 0 ? hidden(n - 1) : "parent's static"; }
        String dropped(int n, String unused) { return n > 0 ? dropped(n - 1, unused) : "two parameters"; }
        final String locked(int n) { return n > 0 ? locked(n - 1) : "final"; }
    }
    static class Child extends Parent {
        String field = opaque("child's field");
        String own(int n) { return n > 0 ? own(n - 1) : "child"; }
        static String hidden(int n) { return n > 0 ? hidden(n - 1) : "child's static"; }
        String dropped(int n) { return n > 0 ? dropped(n - 1) : "one parameter"; }
        String locked(int n, long unused) { return n > 0 ? locked(n - 1, unused) : "not final"; }
    }

    /** Without their unused parameters or results, these would be the library's methods. */
    static class Worker extends Thread {
        int calls;
        void run(int unused) { if (calls++ < 1) run(unused); show("not the thread's run"); }
        String toString(int unused) { return calls++ < 4 ? toString(unused) : "not toString"; }
        void notify(String unused) { if (calls++ < 7) notify(unused); }
    }

    public static void main(String[] args) throws InterruptedException {
        for (Top each : new Top[] {new Top(), new Middle(), new one.Bottom(), new Top.Opened(), new Middle.Far()}) {
            show(Top.call(opaque(each)));
            if (each instanceof Middle middle) show(Middle.callOwn(middle));
        }
        Speaks speaks = opaque(new Speaks());
        show(speaks.both());
        show(((Greets) new Greets() {}).greet(opaque(1)));
        Child child = opaque(new Child());
        Parent parent = child;
        int n = opaque(1);
        show(parent.own(n) + " " + child.own(n) + " " + parent.field + " " + child.field);
        show(Parent.hidden(n) + " " + Child.hidden(n));
        show(parent.dropped(n, "") + " " + child.dropped(n) + " " + parent.locked(n) + " " + child.locked(n, 1));
        attempt(() -> show(((Greets) speaks).greet(n)));
        Worker worker = new Worker();
        worker.run(n);
        worker.start();
        worker.join();
        worker.notify(worker.toString(n));
        show(worker.calls + " " + worker.toString().startsWith("Thread["));
    }
}
