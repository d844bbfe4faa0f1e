package app;

public interface Greeter {
    default String greet(int hour) {
        return "hello at " + Math.floorMod(hour, 24);
    }
}
