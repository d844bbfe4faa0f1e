/** For old devices, DEX gets a call before a long product that starts a block. It must not throw past a lock. */
public class LockedProducts {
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

    public static void main(String[] args) {
        for (long a = args.length; a < 6; a++) {
            System.out.println(inBlock(a, 5 - a) + " " + inBlocks(a, 9 - a) + " " + inMethodAndBlock(a, 5 - a));
        }
    }
}
