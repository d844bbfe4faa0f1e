import java.util.function.Consumer;

/** Null checks in methods with no handler, which native code leaves to the access that follows. */
public class NullFaults {
    static class Node {
        Node next;
        int count;
        long total;
        double weight;
        int[] items;
    }

    static int steps;

    static void walk(Node node) {
        while (steps++ < 100) node = node.next;
    }

    static void update(Node node) {
        steps = 1;
        node.count++;
        steps = 2;
        node.next.total += steps * 3L;
        steps = 3;
        node.next.next.weight = node.weight * 2;
        steps = 4;
        if (node.next.next.next.count > node.count) steps = 5;
        node.items[steps] = node.items.length;
    }

    static void attempt(Consumer<Node> action, int length) {
        Node first = null;
        for (int i = 0; i < length; i++) {
            Node node = new Node();
            node.next = first;
            first = node;
        }
        steps = 0;
        try {
            action.accept(first);
        } catch (NullPointerException e) {
            System.out.println(e.getStackTrace()[0].getLineNumber() + " " + steps + " " + (first == null ? -1 : first.count));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Runnable all = () -> {
            for (int length = 0; length < 5; length++) {
                for (Consumer<Node> action : java.util.List.<Consumer<Node>>of(NullFaults::walk, NullFaults::update, node -> node.hashCode())) {
                    attempt(action, length);
                }
            }
        };
        all.run();
        Thread other = new Thread(all);
        other.start();
        other.join();
    }
}
