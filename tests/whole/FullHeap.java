// stays: fillsTheHeap
import static check.Check.*;

/** What a method allocated goes with its frame. Inlined, a dead local of its caller would keep the heap full. */
public class FullHeap {
    static boolean fillsTheHeap(int length) {
        java.util.List<long[]> held = new java.util.ArrayList<>();
        try {
            while (true) held.add(new long[length]);
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    public static void main(String[] args) {
        // Too long for any array, so that the other programs in this JVM keep their heap.
        show(fillsTheHeap(opaque(Integer.MAX_VALUE)));
    }
}
