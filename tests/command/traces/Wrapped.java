package traces;

/** Prints a trace with causes, through a class that is not named as its file is. */
public class Wrapped {
    static void wrap(int value) {
        try {
            Secondary.pass(value);
        } catch (RuntimeException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        Main.main(args);
        try {
            wrap(args.length + 2);
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
    }
}

class Secondary {
    static int pass(int value) {
        return Main.Tools.check(value);
    }
}
