package sample;

public class Tables {
    static class Squares {
        static final int[] ALL = new int[10];

        static {
            for (int i = 0; i < ALL.length; i++) ALL[i] = i * i;
        }
    }

    static class Started {
        static final long AT = System.nanoTime();
    }

    static int sum(int[] values) {
        int sum = 0;
        for (int value : values) sum += value / 7;
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(Started.AT <= System.nanoTime() ? sum(Squares.ALL) : -1);
    }
}
