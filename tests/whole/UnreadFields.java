import static check.Check.*;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.WeakHashMap;

/** A write to a field that nothing reads may still throw, and may keep an object alive. */
public class UnreadFields {
    static volatile boolean finalized;

    static class Guardian {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { finalized = true; }
    }
    static class Listener {}
    static class Key {}

    static class Holder {
        static Object staticKeeper;
        int unread;
        Object keeper;
        Listener typedKeeper;
        Listener[] arrayKeeper;
        Key key;
        Guardian guardian;
        int onlyCounts;
    }

    static void collect() throws InterruptedException {
        System.gc();
        Thread.sleep(30);
    }

    static <T> WeakReference<T> weakly(T value) { return new WeakReference<>(value); }

    static WeakReference<?>[] fill(Holder holder, WeakHashMap<Key, String> map) {
        Object first = new Object(), second = new Object();
        Listener third = new Listener(), fourth = new Listener();
        Holder.staticKeeper = first;
        holder.keeper = second;
        holder.typedKeeper = third;
        holder.arrayKeeper = new Listener[] {fourth};
        holder.guardian = new Guardian();
        map.put(holder.key = new Key(), "value");
        return new WeakReference<?>[] {weakly(first), weakly(second), weakly(third), weakly(fourth)};
    }

    static void clear(Holder holder) {
        holder.keeper = null;
        holder.guardian = null;
    }

    public static void main(String[] args) throws InterruptedException {
        Holder none = opaque(null), holder = new Holder();
        attempt(() -> none.unread = note("value first", 1));
        attempt(() -> none.onlyCounts++);
        attempt(() -> holder.unread = 1 / opaque(0));
        attempt(() -> holder.typedKeeper = (Listener) opaque((Object) ""));
        attempt(() -> holder.arrayKeeper = new Listener[opaque(-1)]);

        WeakHashMap<Key, String> map = new WeakHashMap<>();
        WeakReference<?>[] references = fill(holder, map);
        collect();
        for (WeakReference<?> each : references) show(each.get() != null);
        show(finalized + " " + map.size());
        clear(holder);
        for (int tries = 0; tries < 200 && !finalized; tries++) collect();
        show(finalized + " " + (references[1].get() != null));
        Reference.reachabilityFence(holder);
    }
}
