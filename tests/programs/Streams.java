import java.util.*;
import java.util.function.Function;
import java.util.stream.*;

/** Streams, sequential and parallel, and their collectors. */
public class Streams {
    record Item(String name, int size, double price) {}

    public static void main(String[] args) {
        List<Item> items = IntStream.range(0, 24).mapToObj(i -> new Item("item" + i * 7 % 10, i % 4, i * 1.25)).toList();
        System.out.println(items.stream().map(Item::name).distinct().sorted().collect(Collectors.joining(", ", "<", ">")));
        System.out.println("" + items.stream().collect(Collectors.groupingBy(Item::size, TreeMap::new, Collectors.averagingDouble(Item::price))));
        System.out.println(items.stream().collect(Collectors.partitioningBy(item -> item.price() > 9, Collectors.counting())));
        System.out.println("" + items.stream().collect(Collectors.toMap(Item::name, Item::size, Integer::sum, TreeMap::new)));
        System.out.println(items.stream().mapToInt(Item::size).summaryStatistics());
        System.out.println(items.stream().max(Comparator.comparing(Item::name).thenComparingDouble(Item::price)));
        System.out.println(Stream.iterate(new long[] {0, 1}, pair -> new long[] {pair[1], pair[0] + pair[1]})
            .map(pair -> pair[0]).dropWhile(n -> n < 10).takeWhile(n -> n < 1000).toList());
        System.out.println(Stream.of("ab", "", "cde").flatMapToInt(String::chars).asLongStream().map(c -> c * c).sum());
        System.out.println(Arrays.toString(DoubleStream.of(2.5, -1, 1e-3).sorted().skip(1).toArray()));
        System.out.println(Optional.of("x").map(Function.<String>identity().andThen(String::length)).filter(n -> n > 1).orElse(-1));
        System.out.println(Stream.generate(() -> "lazy").peek(System.out::println).limit(2).allMatch("lazy"::equals));

        System.out.println(LongStream.rangeClosed(1, 2000).parallel().filter(n -> n % 3 != 0).reduce(0, Long::sum));
        System.out.println(items.parallelStream().map(Item::size).sorted().collect(Collectors.toList()));
        try (Stream<Integer> stream = Stream.of(1).onClose(() -> System.out.println("closed"))) {
            stream.count();
            stream.count();
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
    }
}
