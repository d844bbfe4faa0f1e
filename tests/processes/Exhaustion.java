import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** Running out of stack and of heap can be caught, again and again, and leaves the program whole. */
public class Exhaustion {
    static final Object LOCK = new Object();
    static int entered, left;

    static long recurse(long n) {
        return recurse(n + 1) ^ recurse(n + 2);
    }

    static void recurseLocked() {
        synchronized (LOCK) {
            entered++;
            try {
                recurseLocked();
            } finally {
                left++;
            }
        }
    }

    static void overflow(Runnable action) {
        try {
            action.run();
        } catch (StackOverflowError e) {
            System.out.println(e + " " + e.getStackTrace()[0].getMethodName() + " " + e.getStackTrace().length);
        }
    }

    static int fill(int size) {
        List<long[]> hoard = new ArrayList<>();
        while (hoard.size() >= 0) hoard.add(new long[size]);
        return hoard.size();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 2; round++) overflow(() -> recurse(0));
        overflow(Exhaustion::recurseLocked);
        System.out.println((entered == left) + " " + Thread.holdsLock(LOCK));
        Thread small = new Thread(null, () -> overflow(() -> recurse(0)), "small", 256 * 1024);
        small.start();
        small.join();

        SoftReference<byte[]> cache = new SoftReference<>(new byte[1 << 20]);
        for (int size : new int[] {4_000, 500_000, 1 << 30, Integer.MAX_VALUE}) {
            try {
                System.out.println(fill(size));
            } catch (OutOfMemoryError e) {
                System.out.println(size + " " + e.getClass().getName() + " " + cache.get());
            }
        }
        System.out.println(new byte[8 << 20].length);
    }
}
