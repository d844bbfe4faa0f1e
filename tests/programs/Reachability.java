import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** An object lives no longer than the source says, and no shorter than a fence or a field demands. */
public class Reachability {
    static Object writeOnly;
    Object field;

    static boolean cleared(WeakReference<?> weak) {
        for (int i = 0; i < 3 && weak.get() != null; i++) System.gc();
        return weak.get() == null;
    }

    static boolean afterNulling() {
        Object local = new Object();
        WeakReference<Object> weak = new WeakReference<>(local);
        local.hashCode();
        local = null;
        return cleared(weak);
    }

    static boolean afterNullingInTry() {
        Object local = new int[100];
        WeakReference<Object> weak = new WeakReference<>(local);
        try {
            local.hashCode();
            local = null;
            return cleared(weak);
        } catch (RuntimeException e) {
            return local == null;
        }
    }

    boolean afterNullingField() {
        field = new Object();
        WeakReference<Object> weak = new WeakReference<>(field);
        field = null;
        boolean result = cleared(weak);
        field = this;
        return result;
    }

    static boolean beforeFence() {
        Object local = new Object();
        WeakReference<Object> weak = new WeakReference<>(local);
        System.gc();
        boolean result = weak.get() == null;
        Reference.reachabilityFence(local);
        return result;
    }

    static boolean heldByField() {
        WeakReference<Object> weak = new WeakReference<>(writeOnly = new Object());
        System.gc();
        return weak.get() == null;
    }

    /** The loop has no call, but the collector still changes what it reads. */
    static boolean whileAllocating(WeakReference<?> weak) {
        for (int i = 0; i < 200_000; i++) {
            if (weak.get() == null) return true;
            writeOnly = new byte[20_000];
        }
        return false;
    }

    public static void main(String[] args) {
        System.out.println(afterNulling() + " " + afterNullingInTry() + " " + new Reachability().afterNullingField());
        System.out.println(beforeFence() + " " + heldByField());
        System.out.println(whileAllocating(new WeakReference<>(new Object())));
    }
}
