import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Eight threads allocate, lock and throw for the given number of seconds. Each repeats one round whose checksum
 * depends only on its seed, so the output is the same for any time and any schedule.
 */
public class Churn {
    static final int THREADS = 8;
    static final int STEPS = 40_000;
    /** Each thread keeps this many chains alive, so that objects grow old and die old. */
    static final int SLOTS = 4096;

    static final class Link {
        final Link next;
        final long[] words;

        Link(Link next, int length, long seed) {
            this.next = next;
            words = new long[length];
            java.util.Arrays.setAll(words, index -> seed * (index + 1));
        }

        long sum() {
            return java.util.Arrays.stream(words).sum() + (next == null ? 0 : 31 * next.sum());
        }
    }

    static final class Refusal extends Exception {
        final transient Link carried;

        Refusal(Link carried) {
            this.carried = carried;
        }
    }

    /** Shared by all threads. Its receipt is another thread's young object, which must add up to its check. */
    static final class Account {
        long balance;
        Link receipt = new Link(null, 0, 0);
        long check;

        void deposit(long amount, Link link) {
            if (receipt.sum() != check) {
                throw new AssertionError("a receipt changed");
            }
            balance += amount;
            receipt = link;
            check = link.sum();
        }
    }

    static final Account[] MONITORED = {new Account(), new Account(), new Account()};
    static final Account LOCKED = new Account();
    static final ReentrantLock LOCK = new ReentrantLock();

    /** Deposits 1 at each level, and throws from the deepest through all their locks. */
    static void descend(int depth, Link link) throws Refusal {
        if (depth < MONITORED.length) {
            synchronized (MONITORED[depth]) {
                MONITORED[depth].deposit(1, link);
                descend(depth + 1, link);
            }
        }
        LOCK.lock();
        try {
            LOCKED.deposit(1, link);
            throw new Refusal(link);
        } finally {
            LOCK.unlock();
        }
    }

    static final class Worker implements Callable<Long> {
        final int seed;
        final long deadline;
        long deposits;

        Worker(int seed, long deadline) {
            this.seed = seed;
            this.deadline = deadline;
        }

        long round() {
            SplittableRandom random = new SplittableRandom(seed);
            Link[] chains = new Link[SLOTS];
            long sum = 0;
            for (int step = 0; step < STEPS; step++) {
                int slot = random.nextInt(SLOTS);
                int length = random.nextInt(4000) == 0 ? 20_000 : random.nextInt(32);
                Link link = new Link(random.nextInt(4) == 0 ? null : chains[slot], length, random.nextLong());
                // An identity hash and a lock on one object inflate its monitor.
                int hash = step % 16 == 0 ? link.hashCode() : 0;
                synchronized (link) {
                    chains[slot] = link;
                }
                try {
                    if (step % 8 == 0) {
                        int depth = random.nextInt(MONITORED.length + 1);
                        deposits += MONITORED.length + 1 - depth;
                        descend(depth, link);
                    }
                    sum += 1000 / length + link.words[8];
                } catch (Refusal e) {
                    sum = sum * 31 + e.carried.sum() + (hash == 0 ? 0 : hash - e.carried.hashCode());
                } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
                    sum += e.getClass().getName().length();
                }
            }
            for (Link chain : chains) {
                sum = sum * 31 + (chain == null ? 0 : chain.sum());
            }
            return sum;
        }

        @Override
        public Long call() {
            long first = round();
            while (System.nanoTime() - deadline < 0) {
                if (round() != first) {
                    throw new AssertionError("a round of thread " + seed + " gave another checksum");
                }
            }
            return first;
        }
    }

    public static void main(String[] args) throws Exception {
        long deadline = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000;
        List<Worker> workers = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            workers.add(new Worker(seed, deadline));
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        List<Future<Long>> checksums = threads.invokeAll(workers);
        threads.shutdown();
        for (Future<Long> checksum : checksums) {
            System.out.println(checksum.get());
        }
        long lost = workers.stream().mapToLong(worker -> worker.deposits).sum() - LOCKED.balance;
        for (Account account : MONITORED) {
            lost -= account.balance;
        }
        System.out.println("deposits lost: " + lost);
    }
}
