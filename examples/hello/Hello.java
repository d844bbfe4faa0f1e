/** A small program with something to optimize. Try `cortado ir` on `squaredDistance`. */
public class Hello {
    record Point(int x, int y) {
        /** Loads each field twice and subtracts twice, where once is enough. */
        int squaredDistance(Point other) {
            return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y);
        }
    }

    public static void main(String[] args) {
        boolean verbose = false;
        Point origin = new Point(0, 0);
        Point corner = new Point(3, 4);
        if (verbose) {
            System.out.println("Measuring from " + origin);
        }
        double distance = Math.sqrt(origin.squaredDistance(corner));
        System.out.println("Hello! " + corner + " is " + distance + " from the origin.");
    }
}
