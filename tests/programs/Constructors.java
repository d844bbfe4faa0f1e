/** Branches, handlers and effects between an allocation and its constructor call. */
public class Constructors {
    static int calls;

    static class Base {
        final String text;

        Base(Object first, long second) {
            text = first + "/" + second + "/" + peek();
        }

        Object peek() {
            return "";
        }

        @Override
        public String toString() {
            return text;
        }
    }

    static class Derived extends Base {
        int initialized = ++calls;

        Derived(int n) {
            super(n > 0 ? new Base(n > 1 ? "big" : null, n++) : "none", n % 2 == 0 && calls > 1 ? n : -n);
            initialized += n;
        }

        Derived(boolean flag, int n) {
            this(flag ? n : switch (n) {
                case 0 -> throw new IllegalArgumentException();
                case 1 -> 10;
                default -> {
                    int sum = 0;
                    for (int i = 0; i < n; i++) sum += i;
                    yield sum;
                }
            });
            try {
                initialized /= n;
            } catch (ArithmeticException e) {
                initialized = -1;
            }
        }

        /** Once the branch folds, no path calls the superclass's constructor. */
        Derived(long n) {
            super(switch ((int) (n & 0)) {
                case 0 -> throw new IllegalStateException(n > 1 ? "large" : "small");
                default -> "never";
            }, n);
        }

        @Override
        Object peek() {
            return initialized;
        }
    }

    class Inner extends Base {
        Inner(int n) {
            super(n > 1 ? Constructors.this.name : new Object() {
                @Override
                public String toString() {
                    return "anonymous " + n;
                }
            }, n);
        }

        /** The outer instance is stored before the superclass's constructor runs. */
        @Override
        Object peek() {
            return name;
        }
    }

    String name = "outer";

    static Object nested(int n) {
        return new Base(n == 0 ? new Base(new Derived(n), n > 5 ? 1 : 2) : n == 1 ? new StringBuilder(n > 0 ? "a" : "b")
            : new int[n].length, n > 2 || calls++ % 2 == 0 ? calls : 0);
    }

    static Object tryInArguments(int n) {
        return new Base("try", switch (n) {
            case 0 -> 0;
            default -> {
                try {
                    yield 10 / (n - 1);
                } catch (ArithmeticException e) {
                    yield -1;
                }
            }
        });
    }

    static Object inLoop(int n) {
        Base last = null;
        for (int i = 0; i < n; i++) {
            try {
                last = new Base(i % 2 == 0 ? last : "odd", 6 / (i - 1));
            } catch (ArithmeticException e) {
                new Derived(i);
            }
        }
        return last;
    }

    static Object captured(int n) {
        long wide = n * 2L;
        return new Base(n, wide) {
            @Override
            Object peek() {
                return n + wide;
            }
        };
    }

    static Object alwaysFails(int n) {
        int zero = 0;
        return new Base(n > 1 ? "a" : "b", n / zero);
    }

    public static void main(String[] args) {
        java.util.function.IntFunction<?>[] cases = {Derived::new, n -> new Derived(true, n).initialized,
            n -> new Derived(false, n), n -> new Derived((long) n), n -> (n == 0 ? null : new Constructors()).new Inner(n),
            Constructors::nested, Constructors::tryInArguments, Constructors::inLoop, Constructors::captured,
            Constructors::alwaysFails};
        for (var each : cases) {
            for (int n = 0; n < 4; n++) {
                try {
                    System.out.println(each.apply(n) + " " + calls);
                } catch (RuntimeException e) {
                    System.out.println(e.getClass().getName());
                }
            }
        }
    }
}
