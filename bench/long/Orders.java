import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams and lambdas: reports on a shop's orders. */
public class Orders {
    enum Region { NORTH, SOUTH, EAST, WEST }

    record Product(int id, String category, long cents) {}

    record Line(Product product, int quantity) {
        long total() { return product.cents() * quantity; }
    }

    record Customer(int id, Region region, Optional<String> coupon) {}

    record Order(int day, Customer customer, List<Line> lines) {
        long total() { return lines.stream().mapToLong(Line::total).sum(); }
    }

    static long report(List<Order> orders, int day) {
        Predicate<Order> isRecent = order -> order.day() >= day;
        Function<Order, Region> region = ((Function<Order, Customer>) Order::customer).andThen(Customer::region);
        Map<Region, Long> revenue = orders.stream().filter(isRecent)
                .collect(Collectors.groupingBy(region, TreeMap::new, Collectors.summingLong(Order::total)));
        Map<String, Integer> sold = orders.stream().flatMap(order -> order.lines().stream())
                .collect(Collectors.toMap(line -> line.product().category(), Line::quantity, Integer::sum));
        List<Integer> best = orders.stream().filter(isRecent.negate().and(order -> order.lines().size() > 3))
                .sorted(Comparator.comparingLong(Order::total).reversed().thenComparing(Order::day))
                .map(order -> order.customer().id()).distinct().limit(10).toList();
        Map<Boolean, Long> coupons = orders.stream().collect(Collectors.partitioningBy(
                order -> order.customer().coupon().map(String::length).filter(length -> length > 5).isPresent(), Collectors.counting()));
        long bulky = orders.stream().filter(order -> order.lines().stream().anyMatch(line -> line.quantity() > 8)).count();
        long products = orders.stream().limit(500).flatMap(order -> order.lines().stream()).map(Line::product).collect(Collectors.toSet()).size();
        int squares = IntStream.rangeClosed(1, 20_000).filter(i -> i % 3 != 0).map(i -> i * i + day).reduce(0, (a, b) -> a ^ b);
        String days = Stream.iterate(day, d -> d + 7).limit(50).map(String::valueOf).collect(Collectors.joining(","));
        return revenue.toString().hashCode() + sold.hashCode() + best.hashCode() + coupons.get(true) + bulky + products + squares + days.hashCode();
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        List<Product> products = IntStream.range(0, 500)
                .mapToObj(id -> new Product(id, "category" + random.nextInt(25), 100 + random.nextInt(10_000))).toList();
        List<Customer> customers = IntStream.range(0, 1000).mapToObj(id -> new Customer(id, Region.values()[random.nextInt(4)],
                random.nextBoolean() ? Optional.of("SAVE" + random.nextInt(30)) : Optional.empty())).toList();
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            List<Order> orders = Stream.generate(() -> new Order(random.nextInt(365), customers.get(random.nextInt(customers.size())),
                    random.ints(1 + random.nextInt(5), 0, products.size())
                            .mapToObj(id -> new Line(products.get(id), 1 + random.nextInt(10))).collect(Collectors.toList())))
                    .limit(4000).collect(Collectors.toList());
            for (int i = 0; i < 3; i++) checksum = checksum * 31 + report(orders, random.nextInt(365));
        }
        System.out.println(checksum);
    }
}
