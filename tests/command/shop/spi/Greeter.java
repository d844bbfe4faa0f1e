package shop.spi;

public interface Greeter {
    String greet();

    class Hello implements Greeter {
        public String greet() {
            return "hello";
        }
    }

    class Hi implements Greeter {
        public String greet() {
            return "hi";
        }
    }

    /** A service that nothing loads. */
    interface Idle {}

    class Sleeper implements Idle {}
}
