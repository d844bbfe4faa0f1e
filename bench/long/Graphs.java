import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** Collections, boxing and sorting: shortest paths, spanning trees and searches in random graphs and mazes. */
public class Graphs {
    record Edge(int from, int to, int weight) {}

    record Visit(int node, long distance) implements Comparable<Visit> {
        public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    record Cell(int x, int y) {}

    static Map<Integer, Long> shortestPaths(Map<Integer, List<Edge>> graph) {
        Map<Integer, Long> distances = new HashMap<>();
        PriorityQueue<Visit> queue = new PriorityQueue<>(List.of(new Visit(0, 0)));
        while (!queue.isEmpty()) {
            Visit visit = queue.poll();
            if (distances.putIfAbsent(visit.node(), visit.distance()) != null) continue;
            for (Edge edge : graph.getOrDefault(visit.node(), Collections.emptyList())) {
                if (!distances.containsKey(edge.to())) queue.add(new Visit(edge.to(), visit.distance() + edge.weight()));
            }
        }
        return distances;
    }

    static int root(Map<Integer, Integer> parents, int node) {
        Integer parent = parents.get(node);
        if (parent == null) return node;
        int root = root(parents, parent);
        parents.put(node, root);
        return root;
    }

    static long spanningWeight(List<Edge> edges) {
        edges.sort(Comparator.comparingInt(Edge::weight));
        Map<Integer, Integer> parents = new HashMap<>();
        long total = 0;
        for (Edge edge : edges) {
            int a = root(parents, edge.from()), b = root(parents, edge.to());
            if (a != b) {
                parents.put(Math.max(a, b), Math.min(a, b));
                total += edge.weight();
            }
        }
        return total;
    }

    static int flood(Random random) {
        Set<Cell> seen = new HashSet<>();
        for (int i = 0; i < 1500; i++) seen.add(new Cell(random.nextInt(80), random.nextInt(80)));
        Deque<Cell> queue = new ArrayDeque<>(List.of(new Cell(40, 40)));
        while (!queue.isEmpty()) {
            Cell cell = queue.removeFirst();
            int x = cell.x(), y = cell.y();
            for (Cell next : List.of(new Cell(x + 1, y), new Cell(x - 1, y), new Cell(x, y + 1), new Cell(x, y - 1))) {
                if (next.x() >= 0 && next.y() >= 0 && next.x() < 80 && next.y() < 80 && seen.add(next)) queue.addLast(next);
            }
        }
        return seen.size();
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            int nodes = 8000 + random.nextInt(4000);
            List<Edge> edges = new ArrayList<>();
            Map<Integer, List<Edge>> graph = new HashMap<>();
            for (int i = 0; i < 4 * nodes; i++) {
                Edge edge = new Edge(i % nodes, random.nextInt(nodes), 1 + random.nextInt(1000));
                edges.add(edge);
                graph.computeIfAbsent(edge.from(), node -> new LinkedList<>()).add(edge);
            }
            List<Long> distances = new ArrayList<>(shortestPaths(graph).values());
            Collections.sort(distances);
            TreeSet<Long> distinct = new TreeSet<>(distances);
            for (long limit = 0; limit < 3000; limit++) checksum += distinct.floor(limit) + Collections.binarySearch(distances, limit);
            checksum = checksum * 31 + spanningWeight(edges) + flood(random);
        }
        System.out.println(checksum);
    }
}
