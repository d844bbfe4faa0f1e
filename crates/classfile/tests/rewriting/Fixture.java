import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/** Shapes of code for the writer. The methods are verified but never run. */
class Fixture {
    static void call() {}

    static void take(int value) {}

    static void take(Object value) {}

    static int give() { return 0; }

    static int needlessTry(int a, int b) {
        int sum;
        try {
            sum = a + b;
        } catch (RuntimeException e) {
            sum = -1;
        }
        return sum;
    }

    static int definedInTry(int a) {
        int square;
        try {
            square = a * a;
            call();
        } catch (RuntimeException e) {
            return a;
        }
        return square + square;
    }

    static int nested(int a, int b, int c) {
        int product = a * b;
        int sum = product + c;
        int negated = -sum;
        return negated;
    }

    static long wide(long a, long b) {
        long product = a * b;
        return product;
    }

    static void handlers() {
        try {
            call();
            take(give());
        } catch (IllegalStateException e) {
            take(1);
        } catch (RuntimeException e) {
            take(2);
        }
    }

    static void rethrow(RuntimeException e) {
        try {
            throw e;
        } catch (IllegalStateException caught) {
            call();
        }
    }

    static void loopAtEntry(int a) {
        do {
            if (a > 1) {
                if (a > 2) {
                    call();
                }
                int emitsNothing = a;
            }
        } while (give() > 0);
    }

    static void liveKinds(boolean flag, int i) {
        float f = i;
        long l = i;
        double d = i;
        String s = String.valueOf(i);
        StringBuilder dead = new StringBuilder();
        for (take(dead); flag; call()) {
            take(s.length() + (int) f + (int) l + (int) d);
        }
    }

    static Object branchInNew(boolean flag) {
        return new StringBuilder(flag ? "yes" : "no");
    }

    static int lines(int a, int[] array) {
        int square = a * a;
        int cube = square * a;
        call();
        return array[cube];
    }

    static void scopes(int a) {
        {
            int first = a * a;
            take(first);
        }
        long second = give();
        take((int) second);
    }

    static int readsInherited(Derived derived) {
        return derived.inherited;
    }

    static int choose(boolean flag, int a) {
        return a + (flag ? give() : -a);
    }

    static void count(int limit) {
        for (int i = 0; i < limit; i++) {
            take(i);
        }
    }

    static void denseSwitch(int key) {
        switch (key) {
            case 1: take(1);
            case 2: take(2);
            case 3: take(3);
        }
    }

    static void sparseSwitch(int key) {
        switch (key) {
            case Integer.MIN_VALUE: take(1);
            case 0: take(2);
            case Integer.MAX_VALUE: take(3);
        }
    }

    int parameters(long amount, List<String> names) {
        int scratch = names.size();
        String unused = "never loaded";
        return scratch + (int) amount;
    }

    static Object annotated(int a, Object object) {
        int copy = a;
        int other = copy;
        take(other);
        try {
            return (@Marked String) object;
        } catch (IllegalStateException e) {
            return null;
        } catch (@Marked ClassCastException e) {
            return new @Marked Object();
        }
    }
}

@Target(ElementType.TYPE_USE)
@Retention(RetentionPolicy.RUNTIME)
@interface Marked {}

class Root {}

class Base extends Root {
    int inherited;

    Base(int value) {}

    static void accept(Base base) {}
}

class Derived extends Base {
    Derived(boolean flag) {
        super(flag ? Fixture.give() : 0);
    }
}

class Sibling extends Base {
    Sibling() {
        super(0);
    }
}

class OneDemand {
    static void merge(boolean flag, Derived one, Sibling other) {
        Base.accept(flag ? one : other);
    }
}

class TwoDemands {
    static void merge(boolean flag, Derived one, Sibling other) {
        Base either = flag ? one : other;
        Base.accept(either);
        accept(either);
    }

    static void accept(Root root) {}
}

@interface InlineOnly {}

@interface Metadata {
    int xi();
}

@Metadata(xi = 48)
class Functions {
    static void inline() {
        int $i$f$inline = 0;
    }

    static void caller() {
        int $i$f$inline = 0;
    }

    @InlineOnly
    static void inlineOnly() {}

    @Deprecated
    static void plain() {}
}

@Metadata(xi = 48 | 1 << 7)
class InInlineScope {}

/** Links a class, which verifies it. */
class Verify {
    public static void main(String[] arguments) throws Exception {
        Class.forName(arguments[0]);
    }
}
