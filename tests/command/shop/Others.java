package shop;

import java.lang.instrument.Instrumentation;

/** Entry points that `Main` does not reach. */
public class Others {
    public static class Agent {
        public static void premain(String options, Instrumentation instrumentation) {
            System.out.println("agent");
        }
    }

    public static class Version {
        public static void main(String[] args) {
            System.out.println(new shop.parts.Cart.Label());
        }
    }

    /** Calls a library that calls back. */
    public static class Client {
        public static void main(String[] args) {
            Library.run();
        }

        public static String name(int number) {
            return "client " + number;
        }
    }

    public static class Library {
        public static void run() {
            System.out.println(Client.name(7));
        }
    }

    /** Prints a service file. */
    public static class Lister {
        public static void main(String[] args) throws Exception {
            ClassLoader.getSystemResourceAsStream("META-INF/services/" + args[0]).transferTo(System.out);
        }
    }

    /** Loads a service of the platform. */
    public static class Launcher {
        public static void main(String[] args) {
            java.util.spi.ToolProvider.findFirst("shop").get().run(System.out, System.err);
        }
    }

    public static class Tool implements java.util.spi.ToolProvider {
        public String name() {
            return "shop";
        }

        public int run(java.io.PrintWriter out, java.io.PrintWriter err, String... args) {
            out.println("tool");
            return 0;
        }
    }
}
