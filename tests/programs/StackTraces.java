/** Code that is the same but for its line must not be shared, and a moved operation keeps its line. */
public class StackTraces {
    int field;
    StackTraces next;

    static void print(Throwable thrown) {
        StringBuilder line = new StringBuilder(thrown.getClass().getName());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (isForeign(frame.getClassName())) continue;
            line.append("\n\tat " + frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName());
            line.append(':').append(frame.getLineNumber()).append(')');
        }
        System.out.println(line);
    }

    static int here() {
        print(new Throwable());
        return 1;
    }

    static void equalThrows(int n) {
        if (n == 0) {
            throw new IllegalStateException();
        }
        if (n == 1) {
            throw new IllegalStateException();
        }
        throw
            new IllegalStateException();
    }

    static int equalTails(int n) {
        switch (n) {
            case 0:
                return here();
            case 1:
                return here();
            default:
                return n > 2
                    ? here()
                    : here();
        }
    }

    static int equalDivisions(int n, int zero) {
        if (n < 2) {
            return n / zero;
        }
        return n / zero;
    }

    static int definedFarFromUse(StackTraces s, int[] array, int n) {
        StackTraces next = s.next;
        int element = array[n];
        int quotient = 6 / (n - 1);
        return here()
            + quotient
            + element
            + next.field;
    }

    static void overwritten(StackTraces s, int[] array) {
        s.field = 1;
        s.field = 2;
        array[0] = 1;
        array[0] = 2;
    }

    static void finallyCopies(int n) {
        try {
            if (n == 0) return;
            n = 1 / (n - 1);
        } finally {
            here();
        }
        for (int i = here();
                i < here() + 1;
                i += here()) {
            here();
        }
    }

    /** HotSpot's interpreter throws from the `iload` before a `caload`, so the range and the line must cover it. */
    static int fusedCharLoad(int a, int b, int c, char[] text, int index) {
        int sum = here();
        try {
            sum += text[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            print(e);
        }
        return sum + a + b + c + index;
    }

    public static void main(String[] args) {
        java.util.function.IntConsumer[] cases = {
            StackTraces::equalThrows,
            StackTraces::equalTails,
            n -> equalDivisions(n, 0),
            n -> definedFarFromUse(n == 0 ? null : new StackTraces(), new int[3], n),
            n -> overwritten(n == 0 ? null : new StackTraces(), n == 1 ? null : new int[0]),
            StackTraces::finallyCopies,
            n -> fusedCharLoad(n, n, n, new char[2], n),
        };
        for (var each : cases) {
            for (int n = 0; n < 4; n++) {
                try {
                    each.accept(n);
                } catch (RuntimeException e) {
                    print(e);
                }
            }
        }
    }

    /** The platform, a runner, or a desugared lambda. Shrinking may move this program's code to any other class. */
    static boolean isForeign(String name) {
        return name.contains(".") || name.contains("-") || name.equals("Dispatcher");
    }
}
