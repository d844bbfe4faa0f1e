/** Loads the class that its argument names. */
public class Plugins {
    public static class Wanted { public String toString() { return "wanted"; } }
    public static class Spare { public String toString() { return "spare"; } }
    public static class Constant { public String toString() { return "constant"; } }
    public static class Labelled {}

    static String label;

    static Object load(String name) throws Exception {
        return Class.forName(name).getConstructor().newInstance();
    }

    public static void main(String[] arguments) throws Exception {
        label = "Plugins$Labelled";
        System.out.println(load(arguments[0]) + " " + load("Plugins$Constant") + " " + label.length());
    }
}
