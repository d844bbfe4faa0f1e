import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/** Locks and concurrent collections on two threads. Every update commutes, so the result is always the same. */
public class Bank {
    static class Account {
        private long balance;

        synchronized void deposit(long amount) { balance += amount; }

        synchronized long balance() { return balance; }
    }

    static class Branch {
        private final ReentrantLock lock = new ReentrantLock();
        private long turnover;

        void record(long amount) {
            lock.lock();
            try {
                turnover += amount;
            } finally {
                lock.unlock();
            }
        }
    }

    record Transfer(int from, int to, long amount) {}

    static final ThreadLocal<StringBuffer> RECEIPT = ThreadLocal.withInitial(StringBuffer::new);

    final Map<Integer, Account> accounts = new ConcurrentHashMap<>();
    final Map<Long, LongAdder> amounts = new ConcurrentHashMap<>();
    final List<Branch> branches = new ArrayList<>();
    final BlockingQueue<List<Transfer>> batches = new ArrayBlockingQueue<>(8);
    final AtomicLong printed = new AtomicLong();

    Account account(int id) {
        return accounts.computeIfAbsent(id, key -> new Account());
    }

    int apply(Transfer transfer) {
        Account from = account(transfer.from()), to = account(transfer.to());
        synchronized (transfer.from() < transfer.to() ? from : to) {
            synchronized (transfer.from() < transfer.to() ? to : from) {
                from.deposit(-transfer.amount());
                to.deposit(transfer.amount());
            }
        }
        branches.get(transfer.from() % branches.size()).record(transfer.amount());
        amounts.computeIfAbsent(transfer.amount() / 10, key -> new LongAdder()).increment();
        StringBuffer receipt = RECEIPT.get();
        receipt.setLength(0);
        return receipt.append(transfer.from()).append('>').append(transfer.to()).length();
    }

    Void work(int rounds, SplittableRandom random) throws InterruptedException {
        for (int round = 0; round < rounds; round++) {
            List<Transfer> batch = new ArrayList<>();
            for (int i = 0; i < 500; i++) batch.add(new Transfer(random.nextInt(2000), random.nextInt(2000), random.nextInt(5000)));
            batches.put(batch);
            for (Transfer transfer : batches.take()) {
                int length = apply(transfer);
                if (transfer.amount() % 8 == 0) printed.addAndGet(length);
            }
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[0]);
        SplittableRandom random = new SplittableRandom(Long.parseLong(args[1]));
        Bank bank = new Bank();
        for (int i = 0; i < 64; i++) bank.branches.add(new Branch());
        ExecutorService pool = Executors.newFixedThreadPool(2);
        List<Future<Void>> tellers = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            SplittableRandom own = random.split();
            tellers.add(pool.submit(() -> bank.work(size, own)));
        }
        for (Future<Void> teller : tellers) teller.get();
        pool.shutdown();
        long checksum = bank.printed.get();
        for (int id = 0; id < 2000; id++) checksum = checksum * 31 + bank.account(id).balance();
        for (Branch branch : bank.branches) checksum = checksum * 31 + branch.turnover;
        for (var entry : bank.amounts.entrySet()) checksum += entry.getKey() * entry.getValue().sum();
        System.out.println(checksum);
    }
}
