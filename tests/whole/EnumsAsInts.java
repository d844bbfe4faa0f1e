import static check.Check.*;

/** Enums that could become ints, with null, arrays, fields, bodies and overloads to get right. */
public class EnumsAsInts {
    enum Color { RED, GREEN, BLUE }
    enum Size { SMALL, LARGE }
    enum Empty {}
    enum Coin {
        PENNY(1, "penny"), DIME(10, null);
        final int cents;
        final String label;
        Coin(int cents, String label) { this.cents = cents; this.label = label; }
        int doubled() { return cents * 2; }
        int ignoresThis() { return 3; }
        static Coin of(int cents) { for (Coin each : values()) if (each.cents == cents) return each; return null; }
    }
    enum Operator {
        PLUS { int apply(int a, int b) { return a + b; } },
        DIVIDE { int apply(int a, int b) { return a / b; } public String toString() { return "/" + super.toString(); } };
        abstract int apply(int a, int b);
    }
    enum Renamed { A, B; public String toString() { return name().toLowerCase(); } }
    enum Mutable { ONE, TWO; int count; }
    enum Noisy { FIRST, SECOND; Noisy() { show("making " + name()); } static { show("Noisy"); } }
    enum Computed { X(opaque(5)), Y(opaque(6)); final int value; Computed(int value) { this.value = value; } }

    static Color unset;
    Color field;
    static Color color(int n) { return n < 3 ? Color.values()[n] : null; }

    static String overloaded(Color color, int n) { return n > 0 ? overloaded(color, n - 1) : "color " + color; }
    static String overloaded(Size size, int n) { return n > 0 ? overloaded(size, n - 1) : "size " + size; }
    static String overloaded(int number, int n) { return n > 0 ? overloaded(number, n - 1) : "int " + number; }
    static class Takes {
        final String what;
        Takes(Color color) { what = "color"; }
        Takes(Size size) { what = "size " + size.ordinal(); }
        Takes(int n) { what = "int " + n; }
        int pick(int n) { return n > 0 ? pick(n - 1) : -1; }
    }
    static class TakesMore extends Takes {
        TakesMore() { super(Color.RED); }
        int pick(Size size) { return size == Size.LARGE ? pick(Size.SMALL) : 50; }
    }

    static String classic(Color color) {
        switch (color) {
            case BLUE: return "blue";
            case RED: show("falls");
            default: return "other";
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) {
            Color color = color(opaque(i));
            attempt(() -> show(color.ordinal()));
            attempt(() -> show(color.name()));
            attempt(() -> show(classic(color)));
            attempt(() -> show(switch (color) { case GREEN -> 1; case RED, BLUE -> 2; }));
            attempt(() -> show(Color.GREEN.compareTo(color) + " " + color.equals(Color.RED)));
            show("" + color + (color == null) + (color == unset) + Color.BLUE.equals(color) + String.valueOf(color));
            show(new StringBuilder().append(color).append(color instanceof Color).toString());
            Coin coin = Coin.of(opaque(i * i + 1));
            attempt(() -> show(coin.doubled() + coin.label));
            attempt(() -> show(coin.ignoresThis()));
            Operator operator = Operator.values()[i % 2];
            int divisor = i - 1;
            attempt(() -> show(operator.toString() + operator.name() + operator.apply(6, divisor)));
        }
        Color[] colors = Color.values();
        colors[0] = null;
        Color[][] grid = new Color[2][opaque(2)];
        grid[1][1] = colors.clone()[2];
        show(Color.values()[0] + " " + colors[0] + grid[0][0] + grid[1][1] + new EnumsAsInts().field + Empty.values().length);
        for (String name : new String[] {"LARGE", "large", null}) {
            try {
                show(Size.valueOf(name).ordinal());
            } catch (IllegalArgumentException | NullPointerException e) {
                show(e instanceof NullPointerException);
            }
        }
        int n = opaque(1);
        show(overloaded(color(n), n) + overloaded(Size.values()[n], n) + overloaded(n, n));
        show(new Takes(color(n)).what + new Takes(Size.values()[n]).what + new Takes(n).what);
        show(opaque(new TakesMore()).pick(n) + " " + opaque(new TakesMore()).pick(Size.values()[n]));
        show(Renamed.values()[n] + " " + Renamed.A.name());
        Mutable.values()[n].count++;
        show(Mutable.ONE.count + " " + Mutable.TWO.count);
        show("before");
        show(Noisy.SECOND == Noisy.FIRST);
        show(Computed.values()[n].value);
    }
}
