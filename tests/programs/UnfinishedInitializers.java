import java.util.function.IntSupplier;

/**
 * Code of a class can run although that class, or its superclass, is not initialized: its initializer made an instance
 * or initialized a subclass, and then failed or is still running in another thread. And an initializer can start in the
 * middle of a loop.
 */
public class UnfinishedInitializers {
    static final int ZERO = System.getProperty("never set", "").length();
    static Broken escaped;
    static IntSupplier lambda, reference;
    static int factor = 1;

    static class Broken {
        static int count = 1;

        static {
            escaped = new Broken();
            lambda = () -> 4;
            reference = Broken::three;
            Survivor.own++;
            if (ZERO == 0) throw new IllegalStateException();
        }

        static int three() { return 3; }

        int reads() { return count; }

        int calls() { return three(); }

        int makes() { return new Broken() == this ? 1 : 0; }

        /** Its result is never used. */
        int peeks() { return count + 1; }
    }

    static class Survivor extends Broken {
        static int own;

        static int readsAbove() { return count; }

        static int callsAbove() { return three(); }
    }

    static int use(int way) {
        switch (way) {
            case 0: return Broken.count;
            case 1: return escaped.reads();
            case 2: return escaped.calls();
            case 3: return escaped.makes();
            case 4: return Survivor.readsAbove();
            case 5: return Survivor.callsAbove();
            case 6: return Survivor.own + Broken.count;
            case 7:
                Broken broken = escaped;
                if (broken != null) broken.peeks();
                return 0;
            case 8: return lambda.getAsInt();
            case 9: return reference.getAsInt();
            default: return Survivor.own;
        }
    }

    static class Slow implements Runnable {
        static final Thread READER = new Thread(new Slow());
        static int value;

        static {
            READER.start();
            try {
                READER.join(40);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 42 + ZERO;
        }

        public void run() { System.out.println("the reader sees " + value); }
    }

    static class Seldom {
        static int uses;

        static { factor = 100; }
    }

    static int sum(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            if (values[i] > 2 && values[i] < 5 && i > 1) Seldom.uses++;
            sum += values[i] * factor + factor / 3;
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int way = ZERO; way < 11; way++) {
            try {
                System.out.println(way + " gives " + use(way));
            } catch (ExceptionInInitializerError e) {
                System.out.println(way + " starts the initializer");
            } catch (NoClassDefFoundError e) {
                System.out.println(way + " finds that it failed");
            }
        }
        Slow.READER.join();
        System.out.println(sum(new int[] {1, 2, 3, 4, 5, 6, 7, 8 + ZERO}));
    }
}
