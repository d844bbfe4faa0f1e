import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Calls the classes of the folder `runs`. With an argument, it also uses what only a JVM has. */
public class Checks {
    static void same(Object actual, Object expected) {
        if (!Objects.deepEquals(actual, expected)) {
            throw new AssertionError(Arrays.deepToString(new Object[] {actual, expected}));
        }
    }

    static <T extends Throwable> T thrown(Class<T> expected, Runnable code) {
        try {
            code.run();
        } catch (Throwable caught) {
            return expected.cast(caught);
        }
        throw new AssertionError("no " + expected);
    }

    static void kinds() {
        same(Kinds.mergedConstant(false), 64.5f);
        same(Kinds.mergedConstant(true), 66.5f);
        same(Kinds.mergedWideConstant(0), 4.0);
        same(Kinds.mergedWideConstant(2), 6.0);
        same(Kinds.zero(0), null);
        same(Kinds.zero(3), "1.5");
        float[] floats = {1.5f, 0};
        double[] doubles = {2.5, 0};
        Kinds.copy(floats, doubles);
        same(floats[1] + doubles[1], 4.0);
        for (int access : new int[] {0, 1, 2, 3, 4}) {
            thrown(NullPointerException.class, () -> Kinds.nullArray(access));
        }
        same(Kinds.pairs(1L << 32), (1L << 36) - 2);
        same(Kinds.conflict(true), -1000);
        same(Kinds.manyRegisters(3, 63), Long.MIN_VALUE + 1);
    }

    static void control() {
        same(Control.irreducible(4), 22);
        same(Control.irreducible(5), 23);
        same(Control.deadCode(100), 6);
        same(List.of(Control.sharedHandler(0), Control.sharedHandler(1), Control.sharedHandler(5)), List.of(100, 100, 5));
        same(Control.twoCatches(null, 0).getClass(), NullPointerException.class);
        same(Control.twoCatches(new int[0], 0).getClass(), ArrayIndexOutOfBoundsException.class);
        same(Control.twoCatches(new int[1], 0), null);
        same(List.of(Control.sparse(Integer.MIN_VALUE), Control.sparse(0), Control.sparse(Integer.MAX_VALUE)), List.of(1, 0, 2));
        same(List.of(Control.tested("abc"), Control.tested(new int[] {9}), Control.tested(null)), List.of(3, 9, 7));
        same(List.of(Control.unlocking("", 2), Control.unlocking("", 0)), List.of(3, 7));
        same(Control.locked(), true);
        same(Control.onlyDeclared(), false);
        same(new Control().afterUnlocking(), false);
        same(Control.variables(5), 120L);
    }

    static void data() {
        same(List.of(Data.NUMBER, Data.text, Data.TYPE, Data.OBJECT), List.of(0x123456789L, "first", List.class, "not a string field"));
        same(Data.CHANGED, 6);
        short[] longer = {9, 9, 9, 9}, shorter = {9, 9};
        Data.fill(longer);
        same(longer, new short[] {1, -2, 3, 9});
        thrown(ArrayIndexOutOfBoundsException.class, () -> Data.fill(shorter));
        same(shorter, new short[] {9, 9});
        Data.fillNothing(new byte[0]);
        thrown(NullPointerException.class, () -> Data.fillNothing(null));
        same(Data.filled(), new Object[] {new float[] {1.5f, -0.0f}, new char[] {'A', 0xffff}, new int[] {2, 0}, null, int.class});
    }

    static void objects() {
        Derived derived = new Derived(-4);
        same(derived.number, 4);
        derived.renumber(8);
        same(derived.number, 8);
        same(Derived.bare().name(), "BASE");
        same(Derived.afterLoop(4).number, 10);
        same(derived.greet(), "hellohello");
        thrown(IncompatibleClassChangeError.class, derived::callDirectly);
        same(Handles.custom().get(), "hello");
    }

    static void reflection() throws Exception {
        same(Handles.polymorphic(255), "ff");
        same(Handles.type().toString(), "(int,long)void");
        same(thrown(NullPointerException.class, Control::fail).getStackTrace()[0].getLineNumber(), 42);
        same(Modifier.isSynchronized(Control.class.getMethod("locked").getModifiers()), true);
        same(Outer.class.toGenericString(), "public class Outer<T extends java.lang.Number>");
        same(Outer.class.getDeclaredClasses(), new Class<?>[] {Outer.Mark.class});
        same(Outer.Mark.class.getDeclaringClass(), Outer.class);
        same(Outer.class.getAnnotation(Outer.Mark.class).size(), (short) 3);
        same(Outer.class.getAnnotation(Outer.Mark.class).units(), new TimeUnit[] {TimeUnit.DAYS});
        Method local = Outer.class.getMethod("local", int.class, int.class);
        same(local.getExceptionTypes(), new Class<?>[] {IOException.class});
        same(local.getParameters()[1].toString(), "final int second");
        same(local.getParameters()[1].getAnnotation(Outer.Mark.class).size(), (short) 7);
        same(Outer.local(0, 0).getEnclosingMethod(), local);
        same(Outer.local(0, 0).getEnclosingClass(), Outer.class);
        same(Outer.local(0, 0).isAnonymousClass(), true);
    }

    public static void main(String[] arguments) throws Exception {
        kinds();
        control();
        data();
        objects();
        if (arguments.length > 0) {
            reflection();
        }
        System.out.println("passed");
    }
}
