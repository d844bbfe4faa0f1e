/** A call in tail position is not a loop. */
public class EndlessRecursion {
    static int overflow(int depth) {
        return overflow(depth + 1);
    }

    public static void main(String[] args) {
        try {
            overflow(0);
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        }
    }
}
