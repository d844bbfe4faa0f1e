import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** Allocation with short and long lifetimes: versions of a persistent tree, a history of them and a cache. */
public class Snapshots {
    record Entry(long id, int quantity, int[] samples) {}

    record Node(int key, Entry value, Node left, Node right, int height) {
        static int height(Node node) {
            return node == null ? 0 : node.height;
        }

        static Node of(int key, Entry value, Node left, Node right) {
            return new Node(key, value, left, right, 1 + Math.max(height(left), height(right)));
        }

        Node with(Node newLeft, Node newRight) {
            return of(key, value, newLeft, newRight);
        }

        Node rotateLeft() {
            return right.with(with(left, right.left), right.right);
        }

        Node rotateRight() {
            return left.with(left.left, with(left.right, right));
        }

        Node balanced() {
            int lean = height(left) - height(right);
            if (lean > 1) {
                return (height(left.left) >= height(left.right) ? this : with(left.rotateLeft(), right)).rotateRight();
            }
            if (lean < -1) {
                return (height(right.right) >= height(right.left) ? this : with(left, right.rotateRight())).rotateLeft();
            }
            return this;
        }
    }

    record Chain(int head, Chain tail) {}

    static Node put(Node node, int key, Entry value) {
        if (node == null) return Node.of(key, value, null, null);
        if (key < node.key()) return node.with(put(node.left(), key, value), node.right()).balanced();
        if (key > node.key()) return node.with(node.left(), put(node.right(), key, value)).balanced();
        return Node.of(key, value, node.left(), node.right());
    }

    static Chain range(Node node, int from, int to, Chain rest) {
        if (node == null) return rest;
        if (node.key() < to) rest = range(node.right(), from, to, rest);
        if (node.key() >= from && node.key() <= to) rest = new Chain(node.value().quantity(), rest);
        return node.key() > from ? range(node.left(), from, to, rest) : rest;
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        Deque<Node> history = new ArrayDeque<>();
        Map<Integer, Chain> reports = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Chain> eldest) {
                return size() > 10_000;
            }
        };
        Node root = null;
        long checksum = 0, nextId = 0;
        for (int round = 0; round < size; round++) {
            for (int i = 0; i < 1000; i++) {
                int key = random.nextInt(5) == 0 ? random.nextInt(200_000) : random.nextInt(2_000);
                root = put(root, key, new Entry(nextId++, random.nextInt(100), new int[random.nextInt(12)]));
            }
            history.addLast(root);
            if (history.size() > 100) history.removeFirst();
            for (int i = 0; i < 100; i++) {
                int from = random.nextInt(200_000);
                Chain report = reports.get(from);
                if (report == null) {
                    report = range(i % 2 == 0 ? root : history.getFirst(), from, from + 60, null);
                    reports.put(from, report);
                }
                for (Chain link = report; link != null; link = link.tail()) checksum = checksum * 31 + link.head();
            }
        }
        System.out.println(checksum + " " + Node.height(root));
    }
}
