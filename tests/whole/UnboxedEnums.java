// gone: java/lang/Enum
// rule: -keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
import static check.Check.*;

import java.util.Objects;

/** Enums that never escape become ints, whatever else is done with them, and despite the usual rule. */
public class UnboxedEnums {
    enum Color { RED, GREEN, BLUE, BLACK, WHITE }

    interface Weighted { double weight(); }

    enum Planet implements Weighted {
        MERCURY(3.3, "small", 1L << 40, true), VENUS(48.7, null, 2, false), EARTH(59.7, "home", 2, false),
        MARS(6.4, "small", 2, false), A(1, "", 0, true), B(1, "", 0, true), C(1, "", 0, true), D(1, "", 0, true),
        E(1, "", 0, true), F(1, "", 0, true), G(1, "", 0, true), H(1, "", 0, true), I(1, "", 0, true);

        static final Planet HOME = EARTH;
        static final Planet[] INNER = {VENUS, null, MERCURY};
        static Planet visited = MARS;
        static int visits = 3;

        final double mass;
        final String note;
        final long distance;
        final boolean isHot;

        Planet(double mass, String note, long distance, boolean isHot) {
            this.mass = mass;
            this.note = note;
            this.distance = distance;
            this.isHot = isHot;
        }

        public double weight() { return mass * 2; }
    }

    enum Operator {
        ADD { int apply(int a, int b) { return a + b; } },
        DIVIDE {
            int apply(int a, int b) { return a / b; }
            String describe() { return "unsafe " + super.describe(); }
            public String toString() { return "/"; }
        },
        FIRST { int apply(int a, int b) { return a; } };

        abstract int apply(int a, int b);
        String describe() { return name().toLowerCase(); }
    }

    enum Searched { ONE, TWO, THREE }

    enum Empty {}

    static class Shape {
        Color color;
        int size = 4;

        String paint(Color color) { return "color " + color; }
        String paint(int color) { return "number " + color; }
        String paint(Operator operator) { return "operator " + operator; }
    }

    static class Circle extends Shape {
        Color size = Color.WHITE;

        Circle(Color color) { this.color = Objects.requireNonNull(color, "no color"); }
        String paint(Color color) { return "round " + super.paint(color); }
    }

    static Color color(int n) { return n < 0 ? null : Color.values()[n]; }

    static void colors(int n) {
        Color color = color(n);
        show(color == null ? "none" : color == Color.GREEN ? "green" : "other");
        show("<" + color + "|" + color(n - 1) + ">" + new StringBuilder().append(color) + String.valueOf(color));
        attempt(() -> show(color(n).ordinal() + color(n).name() + color(n).toString()));
        attempt(() -> show(color(n).equals(Color.RED) + " " + Color.RED.equals(color(n)) + color(n).equals(null)));
        attempt(() -> show(color(n).hashCode() == color(n).hashCode()));
        attempt(() -> show(new Circle(color(n)).paint(color(n))));
        attempt(() -> {
            synchronized (UnboxedEnums.class) {
                switch (color(n)) {
                    case BLUE -> show("blue");
                    case RED -> show("red");
                    default -> show("neither");
                }
            }
        });
        try {
            show(new StringBuilder(color.ordinal()).capacity());
        } catch (NullPointerException e) {
            show("caught");
        }
    }

    static void arrays() {
        Color[][] grid = new Color[2][3];
        grid[1][2] = Color.BLUE;
        grid[0] = Color.values();
        grid[0][0] = null;
        Color[] copy = grid[1].clone();
        System.arraycopy(grid[0], 1, copy, 0, 1);
        for (Color[] row : new Color[][] {grid[0], grid[1], copy, Color.values()}) {
            for (Color color : row) show("" + color);
        }
        attempt(() -> color(opaque(5)));
        show(Empty.values().length);
    }

    static Planet planet(int n) { return Planet.INNER[n]; }

    public static void main(String[] args) {
        for (int n = -1; n < 3; n++) colors(opaque(n));
        arrays();
        for (Shape shape : new Shape[] {new Shape(), new Circle(Color.BLACK)}) {
            show(shape.paint(shape.color) + shape.paint(shape.size) + shape.paint(Operator.DIVIDE));
            if (shape instanceof Circle circle) show(circle.size + " " + shape.size);
        }
        for (Planet planet : Planet.values()) {
            show(planet.mass + planet.note + planet.distance + planet.isHot + planet.weight() + (planet == Planet.HOME));
            show(Planet.visited.ordinal() + Planet.visits++);
            Planet.visited = planet;
        }
        Planet.INNER[0] = Planet.A;
        attempt(() -> show(planet(0).mass + planet(2).mass));
        attempt(() -> show(planet(1).mass));
        attempt(() -> show(planet(1).weight()));
        for (int i = 0; i < 3; i++) {
            int n = i;
            show(Operator.values()[n].describe() + Operator.values()[n].toString());
            attempt(() -> show(Operator.values()[n].apply(7, opaque(0))));
        }
        for (String name : new String[] {"TWO", "ONE", "two", null}) {
            try {
                show(Searched.valueOf(name).compareTo(Searched.THREE));
                show(Searched.ONE.compareTo(opaque(0) == 0 ? null : Searched.TWO));
            } catch (IllegalArgumentException e) {
                show(e.getMessage().startsWith("No enum constant ") + " " + e.getMessage().endsWith(".two"));
            } catch (NullPointerException e) {
                show(name == null ? e.getMessage() : "compared with null");
            }
        }
    }
}
