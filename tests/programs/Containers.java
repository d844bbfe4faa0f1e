import java.util.*;

/** The collections framework. */
public class Containers {
    /** All keys collide, so that a hash table's bins become trees. */
    record Clash(int id) implements Comparable<Clash> {
        @Override public int hashCode() { return 7; }

        @Override public int compareTo(Clash other) { return Integer.compare(id, other.id); }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(42);
        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 100; i++) numbers.add(random.nextInt(1000) - 500);
        Collections.shuffle(numbers, random);
        numbers.sort(Comparator.<Integer>comparingInt(Math::abs).thenComparing(Comparator.reverseOrder()));
        numbers.removeIf(n -> n % 3 == 0);
        System.out.println(numbers + " " + numbers.hashCode() + " " + Collections.max(numbers));

        Map<String, Integer> counts = new HashMap<>();
        for (String word : "the quick fox and the lazy dog and the end".split(" ")) counts.merge(word, 1, Integer::sum);
        TreeMap<String, Integer> sorted = new TreeMap<>(counts);
        System.out.println(counts + " " + sorted.headMap("fox") + " " + sorted.descendingMap() + " " + sorted.ceilingKey("g"));
        Map<Clash, Integer> clashes = new HashMap<>();
        for (int i = 0; i < 40; i++) clashes.put(new Clash(i), i * i);
        System.out.println(clashes.get(new Clash(31)) + " " + clashes.remove(new Clash(5)) + " " + clashes.size());
        Map<Integer, String> recent = new LinkedHashMap<>(4, 0.75f, true) {
            @Override protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) { return size() > 3; }
        };
        for (int key : new int[] {1, 2, 3, 1, 4}) recent.computeIfAbsent(key, Integer::toBinaryString);
        Map<Object, Integer> identities = new IdentityHashMap<>();
        for (int i = 0; i < 30; i++) identities.put(new String("same"), i);
        System.gc();
        System.out.println(recent + " " + new ArrayList<>(identities.keySet()).stream().filter(identities::containsKey).count());

        Deque<Integer> deque = new ArrayDeque<>(new LinkedList<>(numbers.subList(0, 6)));
        deque.addFirst(deque.pollLast());
        PriorityQueue<Integer> queue = new PriorityQueue<>(numbers);
        BitSet bits = new BitSet();
        bits.set(3, 130);
        bits.flip(10, 128);
        System.out.println(deque + " " + queue.poll() + " " + queue.poll() + " " + bits + " " + new Vector<>(deque));

        long[] longs = random.longs(200).toArray();
        double[] reals = {0.0, Double.NaN, -0.0, 1e300, Double.NEGATIVE_INFINITY};
        Arrays.sort(longs);
        Arrays.sort(reals);
        System.out.println(Arrays.hashCode(longs) + " " + Arrays.binarySearch(longs, longs[77]) + " " + Arrays.toString(reals));
        System.out.println(Arrays.mismatch(longs, Arrays.copyOf(longs, 150)) + " " + Arrays.deepToString(new int[2][1][2]));
        System.out.println(new TreeSet<>(Set.of("b", "c", "a")) + " " + Map.of(1, 2, 3, 4).get(3) + " " + List.copyOf(deque));
        System.out.println(Arrays.toString(sorted.keySet().toArray(String[]::new)) + " " + new UUID(1, -1));

        attempt(() -> List.of(1).add(2));
        attempt(() -> numbers.get(1000));
        attempt(() -> new ArrayDeque<>().pop());
        attempt(() -> {
            for (Integer n : numbers) numbers.remove(n);
        });
    }
}
