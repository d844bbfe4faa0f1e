import java.io.Serializable;
import java.util.function.IntConsumer;

/** Implicit checks: each stays, in its order and at its line, until something really proves it. */
public class Checks {
    int field;
    static int progress;

    static Checks object(int n) {
        return n == 0 ? null : new Checks();
    }

    static int[] array(int n) {
        return n == 0 ? null : new int[n];
    }

    static Object any(int n) {
        return new Object[] {null, "text", 7, new int[0], new String[0]}[n];
    }

    static int step(int n) {
        progress = progress * 10 + n;
        return n;
    }

    private void ignore(int unused) {}

    static void unusedResults(int n) {
        Checks c = object(n);
        int[] a = array(n - 1);
        int read = c.field;
        int length = a.length;
        int element = a[1];
        long quotient = 5L % (n - 3);
        Object made = new int[3 - n];
    }

    static void unusedCast(int n) {
        CharSequence text = (CharSequence) any(n);
        Object[][] grid = new Object[0][n - 1];
    }

    static void absorbed(int n) {
        int[] a = array(n);
        progress = a[1] * 0;
        progress += 0 / (n - 2);
        progress += (n - 3) / (n - 3);
        progress += (n - 4) % (n - 4);
    }

    static void constantFailures(int n) {
        int zero = 0, negative = -1;
        int[] none = null;
        Object text = "text";
        switch (n) {
            case 0 -> step(1 / zero);
            case 1 -> step(none.length);
            case 2 -> step(new int[negative].length);
            case 3 -> step((Integer) text);
            default -> step((new int[2])[zero + 2]);
        }
    }

    static void usedInReverse(int n) {
        int[] a = array(n);
        Object o = any(n);
        int divisor = n & 2;
        int first = 6 / divisor;
        int second = a[2];
        int[] third = (int[]) o;
        step(third.length + second + first);
    }

    static void receiverAfterArguments(int n) {
        object(n).ignore(step(1));
        object(n - 1).field = step(2);
        array(n - 2)[step(3) - 2] = step(4);
    }

    static void usedOnOnePath(int n) {
        int quotient = 12 / n;
        if (n > 2) step(quotient);
        for (int i = 1; i < n - 1; i++) step(6 / (n - 1));
    }

    static void provedOnOnePath(int n) {
        Checks c = object(n & 1);
        if (n > 2) step(c.field);
        step(c == null ? 1 : 2);
        step(c.field);
        step(c == null ? 3 : 4);
    }

    static void notProvedInHandler(int n) {
        Checks c = object(n);
        Object o = any(n);
        try {
            step(c.field);
            step(((String) o).length());
        } catch (RuntimeException e) {
            step(c == null ? 5 : 6);
            step(o instanceof String ? 7 : 8);
            Object again = (String) o;
            int read = c.field;
        }
    }

    static void castLetsNullThrough(int n) {
        Object o = any(n);
        String s = (String) o;
        step(o instanceof String ? 1 : 2);
        step(s instanceof Object ? 3 : 4);
    }

    static void typeFacts(int n) {
        Object o = any(n);
        if (o instanceof Serializable) step(o instanceof Comparable ? 1 : o instanceof Object[] ? 2 : 3);
        if (!(o instanceof CharSequence)) step(o == null ? 4 : o instanceof String ? 5 : 6);
        if (o instanceof Cloneable) step(((CharSequence[]) o).length);
        if (o instanceof Number) step(((Long) o).intValue());
    }

    static void rangeFacts(int n) {
        int[] a = new int[3];
        int index = n - 1;
        if (index < a.length) step(a[index]);
        if (n > 2 && n != 3) step(n >= 4 ? 1 : 2);
        if (n == 1 | n == 2) step(n == 1 ? 3 : 4);
        if (!(n > 0 & n < 3)) step(n > 0 ? 5 : 6);
        step(a[n]);
    }

    static void storeBack(int n) {
        Object[] target = n % 2 == 0 ? new String[1] : new Object[1];
        target[0] = null;
        target[0] = any(n);
        target[0] = null;
    }

    static void throwNull(int n) {
        RuntimeException e = n == 0 ? null : new IllegalStateException();
        try {
            throw e;
        } catch (IllegalStateException caught) {
            step(1);
        }
    }

    static void strings(int n) {
        String text = "abc";
        text.substring(n, 3);
        text.charAt(n);
        Integer boxed = n == 0 ? null : n;
        int unboxed = boxed;
    }

    public static void main(String[] args) {
        IntConsumer[] cases = {Checks::unusedResults, Checks::unusedCast, Checks::absorbed, Checks::constantFailures,
            Checks::usedInReverse, Checks::receiverAfterArguments, Checks::usedOnOnePath, Checks::provedOnOnePath,
            Checks::notProvedInHandler, Checks::castLetsNullThrough, Checks::typeFacts, Checks::rangeFacts,
            Checks::storeBack, Checks::throwNull, Checks::strings};
        for (int i = 0; i < cases.length; i++) {
            for (int n = 0; n < 5; n++) {
                progress = 0;
                System.out.print(i + "/" + n);
                try {
                    cases[i].accept(n);
                } catch (RuntimeException e) {
                    System.out.print(" " + e.getClass().getName());
                    for (StackTraceElement frame : e.getStackTrace()) {
                        if (isForeign(frame.getClassName())) continue;
                        System.out.print("\n\tat " + frame.getClassName() + "." + frame.getMethodName());
                        System.out.print("(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
                    }
                }
                System.out.println("\nprogress " + progress);
            }
        }
    }

    /** The platform, a runner, or a desugared lambda. Shrinking may move this program's code to any other class. */
    static boolean isForeign(String name) {
        return name.contains(".") || name.contains("-") || name.equals("Dispatcher");
    }
}
