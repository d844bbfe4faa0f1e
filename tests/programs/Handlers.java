/** Nests of try, catch and finally, and the values that handlers see. */
public class Handlers {
    static int failAt;

    static int point(int id) {
        System.out.print(id + " ");
        if (id != failAt) return id;
        throw id % 2 == 0 ? new IllegalStateException() : new IllegalArgumentException();
    }

    record Resource(int id) implements AutoCloseable {
        @Override
        public void close() {
            point(id);
            if (id == 4 && failAt == 2) throw new UnsupportedOperationException();
        }
    }

    static String valuesAtTheThrow() {
        int a = 0;
        long b = 0;
        double c = 0;
        Object d = null;
        try {
            a = point(1);
            b = a + 1;
            point(2);
            a = 7;
            c = point(3);
            d = "text";
            b += point(4) + a++;
            d = 5;
            a = a++ + point(5);
        } catch (RuntimeException e) {
            return "caught " + a + " " + b + " " + c + " " + d;
        }
        return a + " " + b + " " + c + " " + d;
    }

    static int swapInTry(int a, int b) {
        for (int i = 1; i < 6; i += 2) {
            try {
                point(i);
                int t = a;
                a = b;
                b = t;
                point(i + 1);
                a += 3;
            } catch (RuntimeException e) {
                b = a * 10 + b;
            }
        }
        return a * 1000 + b;
    }

    static int returnThenFinally() {
        int x = 1;
        try {
            try {
                return x += point(1);
            } finally {
                x += 10;
                point(2);
            }
        } catch (IllegalArgumentException e) {
            return x;
        } finally {
            x += 100;
            if (failAt == 2 || failAt == 3) return x;
        }
    }

    static int jumpsThroughFinally() {
        int trail = 0;
        outer:
        for (int i = 0; i < 3; i++) {
            try {
                for (int j = 0; j < 2; j++) {
                    try {
                        if (point(i * 2 + j) == 1) continue outer;
                        if (i == 2 && j == 1) break outer;
                    } finally {
                        trail = trail * 3 + 1;
                        if (failAt == 2) continue;
                    }
                }
            } catch (IllegalStateException e) {
                trail++;
            } finally {
                trail = trail * 3 + 2;
            }
        }
        return trail;
    }

    /** The arms are the same code under different handlers. */
    static int equalArms(boolean first) {
        if (first) {
            try {
                return point(failAt);
            } catch (IllegalStateException e) {
                return -1;
            }
        }
        try {
            return point(failAt);
        } catch (IllegalArgumentException e) {
            return -1;
        }
    }

    static int edgesOfTheRange() {
        int before = point(1);
        int inside;
        try {
            inside = point(2) + before;
        } catch (RuntimeException e) {
            inside = point(3) - 10;
        }
        return inside + point(4);
    }

    static int divisionBeforeTheRange(int divisor) {
        int quotient = 10 / divisor;
        try {
            return point(quotient);
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static String order() {
        try {
            try {
                point(1);
                point(2);
            } catch (IllegalStateException | ArithmeticException e) {
                point(failAt);
            } catch (RuntimeException e) {
                throw new Error(e);
            }
            point(3);
            return "none";
        } catch (IllegalArgumentException e) {
            return "argument";
        } catch (Exception e) {
            return "exception";
        } catch (Throwable e) {
            return "cause " + e.getCause();
        }
    }

    static String resources() {
        try (Resource a = new Resource(3); Resource none = null; Resource b = new Resource(4)) {
            return "" + point(1) + point(2);
        } catch (RuntimeException e) {
            return e + " suppressed " + e.getSuppressed().length;
        }
    }

    static int retry() {
        RuntimeException last = null;
        for (int tries = 0; ; tries++) {
            try {
                return point(failAt + tries / 2) + (last == null ? 0 : 100);
            } catch (RuntimeException e) {
                last = e;
            }
        }
    }

    static int nothingThrows(int x) {
        try {
            x = x * 2 + 1;
        } catch (RuntimeException e) {
            x = point(9);
        } finally {
            x++;
        }
        return x;
    }

    static int tryInsideExpression(int x) {
        return x + point(1) * switch (x) {
            case 0 -> 5;
            default -> {
                try {
                    yield point(2);
                } catch (IllegalStateException e) {
                    yield x++;
                }
            }
        } + x;
    }

    /** The builder stays on the operand stack for a while, yet the handler clears its local. */
    static int clearedInFinally(String text) {
        StringBuilder builder = new StringBuilder();
        try {
            builder.setLength(text.length());
            return Integer.compare(text.indexOf('a'), builder.indexOf(builder.toString()));
        } finally {
            builder = null;
        }
    }

    public static void main(String[] args) {
        System.out.println(clearedInFinally("ba"));
        java.util.concurrent.Callable<?>[] cases = {Handlers::valuesAtTheThrow, () -> swapInTry(1, 2),
            Handlers::returnThenFinally, Handlers::jumpsThroughFinally, () -> equalArms(true), () -> equalArms(false),
            Handlers::edgesOfTheRange, () -> divisionBeforeTheRange(failAt), Handlers::order, Handlers::resources,
            Handlers::retry, () -> nothingThrows(failAt), () -> tryInsideExpression(failAt)};
        for (var each : cases) {
            for (failAt = 0; failAt < 7; failAt++) {
                try {
                    System.out.println("= " + each.call());
                } catch (Exception e) {
                    System.out.println("! " + e.getClass().getName());
                }
            }
        }
    }
}
