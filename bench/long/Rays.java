import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Floating point and the functions of Math: a path tracer with fog. The checksum is rounded, since Math may vary. */
public class Rays {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y, z + other.z); }

        Vector minus(Vector other) { return new Vector(x - other.x, y - other.y, z - other.z); }

        Vector times(double factor) { return new Vector(x * factor, y * factor, z * factor); }

        Vector times(Vector other) { return new Vector(x * other.x, y * other.y, z * other.z); }

        double dot(Vector other) { return x * other.x + y * other.y + z * other.z; }

        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    interface Shape {
        double distance(Ray ray);

        Vector normal(Vector point);

        Vector color(Vector point);
    }

    record Sphere(Vector center, double radius, Vector paint) implements Shape {
        public double distance(Ray ray) {
            Vector offset = ray.origin().minus(center);
            double half = offset.dot(ray.direction());
            double discriminant = half * half - offset.dot(offset) + radius * radius;
            return discriminant < 0 ? -1 : -half - Math.sqrt(discriminant);
        }

        public Vector normal(Vector point) { return point.minus(center).unit(); }

        public Vector color(Vector point) { return paint; }
    }

    record Floor(double height) implements Shape {
        public double distance(Ray ray) { return (height - ray.origin().y()) / ray.direction().y(); }

        public Vector normal(Vector point) { return new Vector(0, 1, 0); }

        public Vector color(Vector point) {
            boolean isDark = ((long) Math.floor(point.x()) + (long) Math.floor(point.z())) % 2 == 0;
            return new Vector(0.9, 0.8, 0.7).times(isDark ? 0.3 : 0.8 + 0.2 * Math.sin(point.x() * 5));
        }
    }

    static final Vector SUN = new Vector(1, 2, -1).unit();

    static Vector anyDirection(SplittableRandom random) {
        double angle = 2 * Math.PI * random.nextDouble(), z = 2 * random.nextDouble() - 1;
        double radius = Math.sqrt(1 - z * z);
        return new Vector(radius * Math.cos(angle), radius * Math.sin(angle), z);
    }

    static Vector trace(List<Shape> scene, Ray ray, int depth, SplittableRandom random) {
        if (depth == 0) return new Vector(0, 0, 0);
        Shape nearest = null;
        double distance = 100;
        for (Shape shape : scene) {
            double candidate = shape.distance(ray);
            if (candidate > 1e-6 && candidate < distance) {
                distance = candidate;
                nearest = shape;
            }
        }
        if (nearest == null) return new Vector(0.5, 0.7, 1).times(1 + 4 * Math.pow(Math.max(0, ray.direction().dot(SUN)), 12.5));
        double freePath = -40 * Math.log(1 - random.nextDouble());
        if (freePath < distance) return trace(scene, new Ray(ray.at(freePath), anyDirection(random)), depth - 1, random);
        Vector point = ray.at(distance);
        Ray bounce = new Ray(point, nearest.normal(point).plus(anyDirection(random).times(0.99)).unit());
        return nearest.color(point).times(trace(scene, bounce, depth - 1, random)).times(Math.exp(-0.01 * distance));
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        SplittableRandom random = new SplittableRandom(Long.parseLong(args[1]));
        double brightness = 0;
        for (int frame = 0; frame < size; frame++) {
            List<Shape> scene = new ArrayList<>(List.of(new Floor(-1)));
            for (int i = 0; i < 12; i++) {
                Vector center = new Vector(random.nextDouble(-4, 4), random.nextDouble(-0.5, 2), random.nextDouble(4, 9));
                scene.add(new Sphere(center, random.nextDouble(0.3, 1), new Vector(random.nextDouble(), random.nextDouble(), 0.5)));
            }
            for (int row = 0; row < 120; row++) {
                for (int column = 0; column < 160; column++) {
                    Vector direction = new Vector((column - 80 + random.nextDouble()) / 120, (60 - row) / 120.0, 1).unit();
                    Vector light = trace(scene, new Ray(new Vector(0, 0.5, 0), direction), 5, random);
                    brightness += Math.pow(Math.min(1, Math.abs(light.dot(new Vector(0.2, 0.7, 0.1)))), 1 / 2.2);
                }
            }
        }
        System.out.println(Math.round(brightness));
    }
}
