package sample;

import java.util.Arrays;

/** Prints what an executable was started with. */
public class Launched {
    static int depth;

    static void descend() {
        depth++;
        descend();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        switch (args.length == 0 ? "" : args[0]) {
            case "heap" -> {
                try {
                    System.out.println(new byte[48 << 20].length >> 20);
                } catch (OutOfMemoryError e) {
                    System.out.println("full");
                }
            }
            case "stack" -> {
                try {
                    descend();
                } catch (StackOverflowError e) {
                    System.out.println(depth);
                }
            }
            // Nothing in the program names this class, which is the JDK's, so only a rule keeps it.
            case "make" -> System.out.println(Class.forName(args[1]).getConstructor().newInstance().getClass());
            default -> System.out.println(
                System.getProperty("greeting") + " " + System.getenv("VISITOR") + " " + Arrays.toString(args));
        }
    }
}
