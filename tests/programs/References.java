import java.lang.ref.*;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/** Weak, soft and phantom references, cleaners and finalizers, and a graph that must survive being moved. */
public class References {
    static volatile Phoenix risen;

    static class Phoenix {
        final int[] payload = {1, 2, 3};

        @SuppressWarnings("deprecation")
        @Override protected void finalize() {
            risen = this;
            throw new IllegalStateException("ignored");
        }
    }

    static class Node {
        Node next;
        Object value;
    }

    static boolean eventually(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 1000; i++) {
            System.gc();
            if (condition.getAsBoolean()) return true;
            Thread.sleep(5);
        }
        return false;
    }

    /** Old objects come to point at young ones. */
    static long churn() {
        Node ring = new Node(), last = ring;
        for (int i = 0; i < 50; i++) last = last.next = new Node();
        last.next = ring;
        int hash = ring.hashCode();
        System.gc();
        for (int i = 0; i < 1000; i++, last = last.next) last.value = new long[i * 37 % 20_000];
        long sum = ring.hashCode() - hash;
        for (int i = 0; i <= 50; i++, ring = ring.next) sum += ((long[]) ring.value).length;
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        Reference<Object> strong = new WeakReference<>(kept, queue), soft = new SoftReference<>(kept);
        Reference<Object> weak = new WeakReference<>(new Object(), queue);
        System.out.println(eventually(() -> weak.refersTo(null)) + " " + (queue.remove() == weak) + " " + queue.poll());
        Reference<Object> phantom = new PhantomReference<>(new Object(), queue);
        System.out.println(phantom.get() + " " + eventually(() -> queue.poll() == phantom));
        System.out.println((strong.get() == kept) + " " + soft.refersTo(kept) + " " + strong.enqueue() + " " + strong.get());

        Map<Object, String> table = new WeakHashMap<>();
        table.put(kept, "kept");
        table.put(new Object(), "lost");
        System.out.println(eventually(() -> table.size() == 1) + " " + table.get(kept));

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner cleaner = Cleaner.create();
        cleaner.register(new Object(), cleaned::countDown);
        Cleaner.Cleanable early = cleaner.register(kept, () -> System.out.println("cleaned once"));
        early.clean();
        early.clean();
        System.out.println(eventually(() -> cleaned.getCount() == 0));

        Reference<Phoenix> before = new WeakReference<>(new Phoenix());
        System.out.println(eventually(() -> risen != null) + " " + risen.payload[2] + " " + before.get());
        Reference<Object> after = new PhantomReference<>(risen, queue);
        risen = null;
        System.out.println(eventually(() -> after.refersTo(null)) + " " + risen + " " + churn());
        Reference.reachabilityFence(kept);
    }
}
