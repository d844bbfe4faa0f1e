import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Executors, futures, concurrent collections, atomics and locks. */
public class Concurrency {
    static final AtomicIntegerFieldUpdater<Concurrency> UPDATER = AtomicIntegerFieldUpdater.newUpdater(Concurrency.class, "updated");

    volatile int updated;
    int guarded;

    static class Sum extends RecursiveTask<Long> {
        final int from, to;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override protected Long compute() {
            if (to - from == 1) return (long) from * from;
            ForkJoinTask<Long> left = new Sum(from, (from + to) / 2).fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    static void contend(ExecutorService pool) throws Exception {
        Concurrency shared = new Concurrency();
        ConcurrentHashMap<Integer, LongAdder> counts = new ConcurrentHashMap<>(2);
        ConcurrentSkipListMap<Integer, Integer> sorted = new ConcurrentSkipListMap<>();
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        AtomicLongArray cells = new AtomicLongArray(3);
        AtomicReference<String> longest = new AtomicReference<>("");
        Lock lock = new ReentrantReadWriteLock().writeLock();
        CyclicBarrier barrier = new CyclicBarrier(4, () -> System.out.println("all started"));
        Callable<Integer> task = () -> {
            int arrival = barrier.await();
            for (int i = 0; i < 100; i++) {
                counts.computeIfAbsent(i % 40, key -> new LongAdder()).add(i);
                sorted.merge(i % 5, 1, Integer::sum);
                queue.add(i);
                cells.addAndGet(i % 3, i);
                longest.accumulateAndGet("x".repeat(i % 7), (a, b) -> a.length() < b.length() ? b : a);
                UPDATER.incrementAndGet(shared);
                lock.lock();
                shared.guarded++;
                lock.unlock();
            }
            return arrival;
        };
        int arrivals = 0;
        for (Future<Integer> each : pool.invokeAll(Collections.nCopies(4, task))) arrivals += each.get();
        System.out.println(new TreeMap<>(counts) + " " + sorted + " " + queue.size() + " " + cells + " " + longest);
        System.out.println(arrivals + " " + shared.updated + " " + shared.guarded);
    }

    static void futures(ExecutorService pool) throws Exception {
        CompletableFuture<Integer> gate = new CompletableFuture<>();
        CompletableFuture<String> chain = gate.thenApplyAsync(n -> n * 2, pool)
            .thenCombine(CompletableFuture.supplyAsync(() -> "x"), (n, text) -> text + n)
            .thenCompose(text -> CompletableFuture.supplyAsync(text::toUpperCase, pool));
        CompletableFuture<String> failing = gate.thenApplyAsync(n -> "" + 1 / (n - 21)).exceptionally(Throwable::toString);
        gate.complete(21);
        CompletableFuture.allOf(chain, failing).join();
        System.out.println(chain.get() + " " + failing.get());
        System.out.println(new CompletableFuture<>().orTimeout(5, TimeUnit.MILLISECONDS).handle((value, e) -> e).get());
        try {
            pool.submit(() -> List.of().iterator().next()).get();
        } catch (ExecutionException e) {
            System.out.println(e);
        }

        BlockingQueue<Integer> handOver = new SynchronousQueue<>(), buffer = new ArrayBlockingQueue<>(2);
        Future<?> relay = pool.submit(() -> {
            while (true) buffer.put(handOver.take() + 1);
        });
        for (int i = 0; i < 3; i++) handOver.put(i);
        System.out.println(buffer.take() + " " + buffer.take() + " " + buffer.take() + " " + relay.cancel(true));
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        contend(pool);
        futures(pool);
        pool.shutdown();
        System.out.println(pool.awaitTermination(20, TimeUnit.SECONDS));

        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch ticks = new CountDownLatch(3);
        timer.scheduleAtFixedRate(ticks::countDown, 1, 2, TimeUnit.MILLISECONDS);
        ticks.await();
        System.out.println(timer.schedule(() -> "later", 3, TimeUnit.MILLISECONDS).get());
        timer.shutdownNow();
        System.out.println(new ForkJoinPool(3).invoke(new Sum(0, 200)));
    }
}
