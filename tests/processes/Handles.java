import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.invoke.VarHandle.AccessMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Method handles of every kind, their combinators, call sites, and VarHandles that are not constants. */
public class Handles {
    interface Action { Object run() throws Throwable; }

    interface Named { default String name() { return "named"; } }

    static class Base implements Named {
        public String name() { return "base"; }
    }

    static class Derived extends Base {
        static long counter = 5;
        final int fixed = Integer.parseInt("1");
        volatile short small;
        boolean flag;
        char letter;
        double real;
        String text;

        Derived() {}

        Derived(String text) { this.text = text; }

        public String name() { return "derived"; }

        static MethodHandle inherited() throws ReflectiveOperationException {
            return lookup().findSpecial(Base.class, "name", methodType(String.class), Derived.class);
        }
    }

    static final VarHandle KNOWN;

    static {
        try {
            KNOWN = lookup().findVarHandle(Derived.class, "small", short.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int subtract(int left, int right) { return left - right; }

    static boolean isSmall(int value) { return value < 10; }

    static String join(String first, int... rest) { return first + Arrays.toString(rest); }

    static String all(boolean z, byte b, char c, short s, long j, float f, double d) { return "" + z + b + c + s + j + f + d; }

    static int cleanUp(Throwable thrown, int result) {
        System.out.println("cleaning " + thrown);
        return result + 100;
    }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable thrown) {
            System.out.println(thrown.getClass().getName());
        }
    }

    static void direct(MethodHandle subtract) throws Throwable {
        Lookup lookup = lookup();
        MethodHandle name = lookup.findVirtual(Named.class, "name", methodType(String.class));
        MethodHandle make = lookup.findConstructor(Derived.class, methodType(void.class, String.class));
        Derived derived = (Derived) make.invokeExact("made");
        show(() -> name.invoke(derived) + " " + name.invoke(new Named() {}) + " " + Derived.inherited().invoke(derived));
        show(() -> name.invoke((Named) null));
        show(() -> (int) subtract.invokeExact(7, 2) + " " + (double) subtract.invoke((byte) 1, Character.valueOf('a')));
        show(() -> (long) subtract.invokeExact(7, 2));
        show(() -> subtract.invoke(1L, 2));
        show(() -> subtract.invokeWithArguments(1L, 2));
        show(() -> subtract.invokeWithArguments(null, 2));
        show(() -> lookup.findGetter(Derived.class, "text", String.class).invoke(derived));
        lookup.findStaticSetter(Derived.class, "counter", long.class).invoke(-3);
        lookup.findSetter(Derived.class, "letter", char.class).invoke(derived, '\uffee');
        show(() -> Derived.counter + " " + (int) lookup.unreflectGetter(Derived.class.getDeclaredField("letter")).invoke(derived));
        show(() -> lookup.findSetter(Derived.class, "fixed", int.class));
        show(() -> lookup.findStatic(Derived.class, "name", methodType(String.class)));
        show(() -> lookup.findVirtual(Derived.class, "absent", methodType(String.class)));
        show(() -> publicLookup().findStatic(Handles.class, "subtract", subtract.type()));
        show(() -> privateLookupIn(String.class, lookup));
        show(() -> lookup.bind("text", "concat", methodType(String.class, String.class)).invoke("ure"));
        show(() -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);
        show(() -> lookup.revealDirect(name) + " " + reflectAs(java.lang.reflect.Constructor.class, make));
        MethodHandle join = lookup.findStatic(Handles.class, "join", methodType(String.class, String.class, int[].class));
        show(() -> join.invoke("none") + " " + join.invoke("two", 1, 'a') + " " + join.invoke("array", new int[1]));
        MethodHandle all = lookup.unreflect(Handles.class.getDeclaredMethod(
                "all", boolean.class, byte.class, char.class, short.class, long.class, float.class, double.class));
        show(() -> insertArguments(all, 0, true, (byte) -1, 'c', (byte) 2, 3, 4L, 5f).invoke());
        show(() -> explicitCastArguments(all, all.type().generic()).invoke(3, 300, 65.5, null, true, 'a', 1L));
        show(() -> lookup.findVirtual(Throwable.class, "fillInStackTrace", methodType(Throwable.class)).type());
    }

    static void combined(MethodHandle subtract) throws Throwable {
        MethodHandle isSmall = lookup().findStatic(Handles.class, "isSmall", methodType(boolean.class, int.class));
        MethodHandle negate = insertArguments(subtract, 0, 0);
        MethodHandle failing = dropArguments(throwException(int.class, Error.class).bindTo(new Error("thrown")), 0, int.class);
        MethodHandle cleanUp = lookup().findStatic(Handles.class, "cleanUp", methodType(int.class, Throwable.class, int.class));
        List<MethodHandle> unary = List.of(
                permuteArguments(subtract, methodType(int.class, int.class), 0, 0),
                filterReturnValue(negate, insertArguments(subtract, 1, 1)),
                foldArguments(subtract, negate),
                collectArguments(subtract, 1, constant(int.class, 4)),
                guardWithTest(isSmall, identity(int.class), negate),
                catchException(failing, Error.class, dropArguments(negate, 0, Error.class)),
                catchException(failing, Exception.class, dropArguments(negate, 0, Exception.class)),
                tryFinally(negate, cleanUp),
                tryFinally(failing, cleanUp),
                tableSwitch(negate, empty(negate.type()), failing, failing, identity(int.class)),
                countedLoop(identity(int.class), null, subtract),
                whileLoop(identity(int.class), isSmall, dropArguments(insertArguments(subtract, 1, -4), 1, int.class)),
                dropReturn(negate),
                filterReturnValue(arrayConstructor(long[].class), arrayLength(long[].class)));
        for (MethodHandle handle : unary) {
            show(() -> handle + " " + handle.invoke(3) + " " + handle.invoke(30));
        }
        show(() -> filterArguments(subtract, 0, null, negate).invoke(1, 2));
        show(() -> subtract.asSpreader(short[].class, 2).invoke(new short[] {9, 4}));
        show(() -> subtract.asSpreader(int[].class, 2).invoke(new int[3]));
        show(() -> arrayElementGetter(int[].class).asCollector(0, int[].class, 3).invoke(4, 5, 6, 1));
        show(() -> arrayElementSetter(Object[].class).invoke(new String[1], 0, 1));
        show(() -> iteratedLoop(null, null, subtract).invoke(List.of(1, 2, 3)));
        show(() -> (int) exactInvoker(subtract.type()).invokeExact(subtract, 5, 1));
        show(() -> spreadInvoker(subtract.type(), 1).invoke(subtract, 5, new Object[] {2}));

        MutableCallSite site = new MutableCallSite(negate.type());
        SwitchPoint point = new SwitchPoint();
        MethodHandle switched = point.guardWithTest(site.dynamicInvoker(), identity(int.class));
        show(() -> switched.invoke(1));
        site.setTarget(negate);
        show(() -> switched.invoke(1));
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        show(() -> switched.invoke(1));

        show(() -> MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, subtract).applyAsInt(8, 3));
        IntUnaryOperator lambda = (IntUnaryOperator) LambdaMetafactory.metafactory(lookup(), "applyAsInt",
                methodType(IntUnaryOperator.class, int.class), negate.type(), subtract, negate.type()).getTarget().invoke(20);
        show(() -> lambda.andThen(value -> value * 2).applyAsInt(1));
        show(() -> StringConcatFactory.makeConcatWithConstants(
                lookup(), "_", methodType(String.class, char.class), "<\1\2", 1.5).getTarget().invoke('c'));
    }

    /** Every mode in turn, on a variable that starts as zero. */
    static void exercise(VarHandle handle, Object first, Object second, Object... coordinates) {
        StringBuilder text = new StringBuilder(handle.toString());
        for (AccessMode mode : AccessMode.values()) {
            Object[] arguments = Arrays.copyOf(coordinates, handle.accessModeType(mode).parameterCount());
            for (int i = coordinates.length; i < arguments.length; i++) {
                arguments[i] = (mode.ordinal() + i) % 2 == 0 ? first : second;
            }
            try {
                text.append(' ').append(handle.toMethodHandle(mode).invokeWithArguments(arguments));
            } catch (Throwable thrown) {
                text.append(' ').append(thrown.getClass().getSimpleName(), 0, 7).append(handle.isAccessModeSupported(mode));
            }
        }
        System.out.println(text);
    }

    static void variables() throws Throwable {
        Derived derived = new Derived();
        exercise(KNOWN, (short) -2, (short) 30000, derived);
        exercise(lookup().findVarHandle(Derived.class, "flag", boolean.class), true, false, derived);
        exercise(lookup().findVarHandle(Derived.class, "real", double.class), 1.5, -0.0, derived);
        exercise(lookup().findVarHandle(Derived.class, "fixed", int.class), 1, 2, derived);
        exercise(lookup().unreflectVarHandle(Derived.class.getDeclaredField("text")), "a", "b", derived);
        exercise(lookup().findStaticVarHandle(Derived.class, "counter", long.class), 1L << 40, -1L);
        exercise(arrayElementVarHandle(byte[].class), (byte) -128, (byte) 127, new byte[3], 2);
        exercise(arrayElementVarHandle(Object[].class), "a", 1, new String[1], 0);
        exercise(byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN), 0x1ff, -2, new byte[8], 4);
        exercise(byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN), (short) 0x180, (short) -2, new byte[8], 1);
        exercise(byteBufferViewVarHandle(float[].class, ByteOrder.BIG_ENDIAN), 1f, -2f, ByteBuffer.allocateDirect(8), 4);
        for (VarHandle handle : List.of(KNOWN, KNOWN.withInvokeExactBehavior())) {
            show(() -> handle.compareAndSet(derived, derived.small, (short) 3) + " " + (long) handle.getAndAdd(derived, (byte) 1));
            show(() -> (short) handle.get((Derived) null));
            show(() -> handle.get(derived, 1));
        }
        show(() -> derived.small + " " + (KNOWN == List.of(KNOWN).get(0)));
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle subtract = lookup().findStatic(Handles.class, "subtract", methodType(int.class, int.class, int.class));
        direct(subtract);
        combined(subtract);
        variables();
    }
}
