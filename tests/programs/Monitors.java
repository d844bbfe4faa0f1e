/** Every way out of a synchronized block releases its lock, and HotSpot can still pair the operations. */
public class Monitors {
    static final Object FIRST = new Object(), SECOND = new Object();
    static Object current = FIRST;
    int count;

    static void held(String where) {
        System.out.println(where + " " + Thread.holdsLock(FIRST) + " " + Thread.holdsLock(SECOND));
    }

    static int nested(int n) {
        synchronized (FIRST) {
            if (n == 0) return 0;
            synchronized (SECOND) {
                held("inner");
                if (n == 1) return 1;
                n = 10 / (n - 2);
            }
            held("outer");
            return 10 / (n - 10);
        }
    }

    static int reentrant(Object lock, int n) {
        synchronized (lock) {
            n++;
        }
        synchronized (lock) {
            synchronized (FIRST) {
                n = 6 / (n - 1);
            }
            held("once");
        }
        return n;
    }

    /** Merging the two loads of the lock would hide from HotSpot which exit pairs with which enter. */
    static int sameConstant(int n) {
        synchronized (FIRST) {
            synchronized (FIRST) {
                synchronized (Monitors.class) {
                    synchronized (Monitors.class) {
                        return 8 / n;
                    }
                }
            }
        }
    }

    static int loop(int n) {
        int sum = 0;
        for (int i = 0; i < 4; i++) {
            synchronized (i % 2 == 0 ? FIRST : SECOND) {
                if (i == n) continue;
                if (i > n + 1) break;
                try {
                    sum += 6 / (i - 1);
                } catch (ArithmeticException e) {
                    held("caught");
                } finally {
                    sum++;
                }
            }
        }
        return sum;
    }

    static int reassigned(Object lock, int n) {
        synchronized (lock) {
            lock = SECOND;
            synchronized (current) {
                current = current == FIRST ? SECOND : FIRST;
                return lock.equals(current) ? 1 / n : 2;
            }
        }
    }

    static int empty(Object lock) {
        synchronized (lock) {}
        synchronized (new Object()) {}
        return 1;
    }

    static int cannotThrow(int n) {
        synchronized (FIRST) {
            return n > 1 ? n * 2 : 3;
        }
    }

    /** Under the lock, instructions that we can prove safe but HotSpot cannot. */
    int provedSafe(int n) {
        int[] array = new int[2];
        Object text = "text";
        synchronized (this) {
            count = n / 2;
            array[1] = count;
            text = (String) text;
            return array.length + count + (text == "other" ? 1 : 0);
        }
    }

    static int alwaysThrows(int n) {
        synchronized (SECOND) {
            throw new IllegalStateException();
        }
    }

    synchronized int method(int n) {
        notifyAll();
        return count += 4 / n;
    }

    static int contended() throws InterruptedException {
        Monitors shared = new Monitors();
        Runnable work = () -> {
            for (int i = 0; i < 2000; i++) {
                synchronized (shared) {
                    shared.count++;
                }
            }
        };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        return shared.count;
    }

    public static void main(String[] args) throws InterruptedException {
        java.util.function.IntUnaryOperator[] cases = {Monitors::nested, n -> reentrant(n < 2 ? FIRST : SECOND, n),
            Monitors::sameConstant, Monitors::loop, n -> reassigned(FIRST, n), n -> empty(n == 0 ? null : FIRST),
            Monitors::cannotThrow, new Monitors()::provedSafe, Monitors::alwaysThrows, new Monitors()::method};
        for (var each : cases) {
            for (int n = 0; n < 5; n++) {
                try {
                    held("returned " + each.applyAsInt(n));
                } catch (RuntimeException e) {
                    held(e.getClass().getName());
                }
            }
        }
        System.out.println(contended());
    }
}
