/** What a debugger steps through: variables that an optimizer would drop, merge or keep on the stack. */
public class DebugLocals {
    int field;

    DebugLocals(int start) {
        int doubled = start * 2;
        field = doubled;
    }

    static int unusedAndConstant(int parameter, long ignored) {
        int constant = 6;
        int unused = parameter * constant;
        int copy = parameter;
        String text = "text";
        Object nothing = null;
        parameter = 0;
        constant++;
        double once = copy / 4.0;
        return (int) once;
    }

    static int scopes(boolean flag) {
        int late;
        {
            long wide = 1L << 40;
            char letter = 'c';
            late = (int) (wide >> 39);
        }
        if (flag) {
            float real = 1.5f;
            late += real;
        } else {
            byte small = -3;
            late += small;
        }
        return late;
    }

    static int loop(int a, int b) {
        for (int i = 0; i < 3; i++) {
            int saved = a;
            a = b;
            b = saved;
        }
        int[] array = {a, b};
        for (int element : array) {
            a += element;
        }
        return a;
    }

    static int handler(int divisor) {
        int stage = 0;
        try {
            stage = 1;
            int quotient = 8 / divisor;
            stage = quotient;
        } catch (ArithmeticException e) {
            int seen = stage;
            stage = -1;
        } finally {
            stage += 10;
        }
        return stage;
    }

    int repeated(int key) {
        int first = field + key;
        int second = field + key;
        switch (key) {
            case 1:
                first = 0;
                break;
            default:
                second = 0;
        }
        synchronized (this) {
            int inside = first + second;
            return inside;
        }
    }

    public static void main(String[] args) {
        int sum = unusedAndConstant(9, 1);
        sum += scopes(true);
        sum += scopes(false);
        sum += loop(1, 2);
        sum += handler(0);
        sum += handler(2);
        DebugLocals object = new DebugLocals(sum);
        sum += object.repeated(1);
        sum += object.repeated(2);
        System.out.println(sum);
    }
}
