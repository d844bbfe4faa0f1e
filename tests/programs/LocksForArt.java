/**
 * Locks that DEX has otherwise than the input: around the call that old devices need before a long product, and
 * of one object twice.
 */
public class LocksForArt {
    static final Object OUTER = new Object(), INNER = new Object();

    static long inBlock(long a, long b) {
        synchronized (OUTER) {
            return a < b ? b - a * b : a;
        }
    }

    static long inBlocks(long a, long b) {
        synchronized (OUTER) {
            synchronized (INNER) {
                if (a < b) a = a + a * b;
            }
            return a > 9 ? a - a * a : b;
        }
    }

    static synchronized long inMethodAndBlock(long a, long b) {
        try {
            synchronized (INNER) {
                return a < b ? b + a * b : a / (b - 2);
            }
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int twice(Object lock, int[] values) {
        synchronized (lock) {
            Object copy = lock;
            synchronized (lock) {
                if (values[0] > 1) copy = values;
                if (values[1] > values[0]) return copy == lock ? 1 : 2;
            }
            return Thread.holdsLock(lock) ? 3 : 4;
        }
    }

    public static void main(String[] args) {
        for (long a = args.length; a < 6; a++) {
            System.out.println(inBlock(a, 5 - a) + " " + inBlocks(a, 9 - a) + " " + inMethodAndBlock(a, 5 - a));
            System.out.println(twice(OUTER, new int[] {(int) a, 4}) + " " + Thread.holdsLock(OUTER));
        }
    }
}
