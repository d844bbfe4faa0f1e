// stays: fillsTheHeap onlyHolds
import static check.Check.*;

/** What a method allocated goes with its frame. Inlined, a dead local of its caller would keep the heap full. */
public class FullHeap {
    /** A program may fill the heap through a field that it never reads. */
    static class Link { Link onlyHolds; }

    static boolean fillsTheHeap(int length) {
        java.util.List<long[]> held = new java.util.ArrayList<>();
        try {
            while (true) held.add(new long[length]);
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    public static void main(String[] args) {
        opaque(new Link()).onlyHolds = new Link();
        // Too long for any array, so that the other programs in this JVM keep their heap.
        show(fillsTheHeap(opaque(Integer.MAX_VALUE)));
    }
}
