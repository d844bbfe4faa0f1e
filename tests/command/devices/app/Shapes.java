package app;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.function.IntSupplier;

/** What desugaring rewrites, used across a class that tests make intact, and read by reflection. */
public class Shapes {
    enum Colour { RED, GREEN }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Painted {
        Colour colour();

        Class<?> by();
    }

    interface Shape {
        int side();

        default int area() {
            return side() * side();
        }

        static int total(List<Shape> shapes) {
            int sum = 0;
            for (Shape shape : shapes) {
                sum += shape.area();
            }
            return sum;
        }
    }

    record Square(int side) implements Shape {}

    static class Painter {}

    static class Workshop implements Shape {
        private int made = secret;

        @Override
        public int side() {
            IntSupplier next = () -> 12 / made;
            return next.getAsInt() + List.of("a").size();
        }
    }

    private static int secret = Integer.getInteger("secret", 3);

    @Painted(colour = Colour.GREEN, by = Painter.class)
    public static List<Painter> painters;

    static int unused(int factor) {
        return factor + secret;
    }

    public static void main(String[] args) throws Exception {
        Workshop workshop = new Workshop();
        List<Shape> shapes = List.of(new Square(2), workshop, () -> args.length + 1);
        int sum = Shape.total(shapes);
        assert sum < 0 : "asserted";
        System.out.println(sum + " " + shapes.get(0) + " " + workshop.made);
        var field = Shapes.class.getField("painters");
        Painted painted = field.getAnnotation(Painted.class);
        String element = field.getGenericType().getTypeName();
        System.out.println(painted.colour() + " " + element.contains(painted.by().getName()));
        workshop.made = args.length;
        try {
            Shape.total(shapes);
        } catch (ArithmeticException e) {
            e.printStackTrace(System.out);
        }
    }
}
