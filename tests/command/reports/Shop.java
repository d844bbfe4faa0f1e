package shop;

/** The subject of the reports. The tests put hostile text in the place of each name that starts with `Hostile`. */
public class Shop {
    public interface Plugin {
        String run();
    }

    public static class Used implements Plugin {
        public String run() {
            return "used";
        }
    }

    public static class Spare implements Plugin {
        public String run() {
            return "spare " + Ledger.audit(System.getProperties().size());
        }
    }

    static class Ledger {
        static int audit(int count) {
            return count < 2 ? count : audit(count - 1) + audit(count - 2);
        }
    }

    public static class Api {
        public static int weigh(int count) {
            return count <= 0 ? 0 : 7 + weigh(count - 1);
        }

        public static String describe(Object thing) {
            return "a long description of " + thing;
        }
    }

    static class Dead {
        static void never() {
            System.out.println("never");
        }
    }

    static int twice(int value) {
        return 2 * value;
    }

    static long total(int[] prices, int rate) {
        long total = 0;
        for (int i = 1; i < prices.length; i++) {
            total += prices[i] * (long) rate + prices[i - 1] * prices[i];
        }
        try {
            return total / rate;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int pick(int key, long[] wide) {
        switch (key) {
            case 1: case 2: case 3: return wide.length + 1000;
            case 4: return new int[key][2].length;
        }
        switch (key * key) {
            case -5: return (int) (wide[0] + 1234567890123L);
            case 9000: return new char[key].length;
        }
        return -100;
    }

    public static void main(String[] arguments) throws Exception {
        Plugin plugin = HostileClass_________________________________________________.HostileMethod________________________________________________(arguments[0]);
        int[] prices = {twice(arguments.length), Api.weigh(arguments.length), pick(arguments.length, new long[1])};
        System.out.println(plugin.run() + " " + total(prices, arguments.length));
    }

    public static class HostileClass_________________________________________________ {
        public static Plugin HostileMethod________________________________________________(String name) throws Exception {
            if (name.isEmpty()) {
                System.out.println("HostileString________________________________________________");
            }
            return Class.forName(name).asSubclass(Plugin.class).getConstructor().newInstance();
        }
    }
}
