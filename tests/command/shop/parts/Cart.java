package shop.parts;

public class Cart {
    private int total;
    private long neverUsed;

    public void add(int price) {
        total += price;
    }

    public void clear(boolean hard, String[] why) {
        total = 0;
    }

    @Override
    public String toString() {
        return "cart " + total;
    }

    public static class Label {
        @Override
        public String toString() {
            return "oldest";
        }
    }
}
