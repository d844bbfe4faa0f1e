package far;

public class Grandparent {
    public static int shared = 7;
    public int total = 3;

    public static int twice(int value) {
        return 2 * value;
    }
}
