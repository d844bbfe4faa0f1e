import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** `VarHandle`s of every sort, with their conversions and checks. */
public class AccessModes {
    static class Other {
        static long total = 5;

        static { System.out.println("initializing Other"); }
    }

    volatile int count;
    byte small;
    boolean flag;
    double real;
    CharSequence text;
    final int fixed = Integer.parseInt("9");
    static Object shared;

    static final VarHandle COUNT, SMALL, FLAG, REAL, TEXT, FIXED, SHARED, TOTAL, EXACT;
    static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle SHORTS = MethodHandles.arrayElementVarHandle(short[].class);
    static final VarHandle BIG_INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle DOUBLES = MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle BIG_CHARS = MethodHandles.byteBufferViewVarHandle(char[].class, ByteOrder.BIG_ENDIAN);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            Class<?> self = AccessModes.class;
            COUNT = lookup.findVarHandle(self, "count", int.class);
            SMALL = lookup.findVarHandle(self, "small", byte.class);
            FLAG = lookup.findVarHandle(self, "flag", boolean.class);
            REAL = lookup.findVarHandle(self, "real", double.class);
            TEXT = lookup.findVarHandle(self, "text", CharSequence.class);
            FIXED = lookup.findVarHandle(self, "fixed", int.class);
            SHARED = lookup.findStaticVarHandle(self, "shared", Object.class);
            TOTAL = lookup.findStaticVarHandle(Other.class, "total", long.class);
            EXACT = COUNT.withInvokeExactBehavior();
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void attempt(Callable<Object> access) {
        try {
            show(access.call());
        } catch (Exception e) {
            show(e.getClass().getName());
        }
    }

    static void fields(AccessModes a) {
        COUNT.setRelease(a, 'a');
        show(COUNT.compareAndSet(a, 1, 2), COUNT.compareAndSet(a, 97, 3), (long) COUNT.getAndAdd(a, (Object) (short) 4), a.count);
        show(COUNT.getAndBitwiseXor(a, 12), (double) COUNT.compareAndExchangeAcquire(a, 11, -1), (int) EXACT.getOpaque(a));
        while (!COUNT.weakCompareAndSetPlain(a, -1, 8)) Thread.onSpinWait();
        show(SMALL.getAndAdd(a, (byte) -3), SMALL.getAndSet(a, (byte) 9), FLAG.getAndBitwiseOr(a, true), FLAG.compareAndSet(a, true, false));
        show(REAL.compareAndSet(a, -0.0, 1.0), REAL.getAndAdd(a, 2), REAL.getVolatile(a), a.small, a.flag, a.count);
        TEXT.set(a, new StringBuilder("young"));
        SHARED.setVolatile(new int[] {1});
        System.gc();
        VarHandle.fullFence();
        show(TEXT.getAndSet(a, "next"), (String) TEXT.getAcquire(a), SHARED.getAndSet(7), (long) SHARED.get(), shared);
        show(TOTAL.getAndAdd(1 << 30), Other.total, FIXED.get(a));

        attempt(() -> COUNT.get((AccessModes) null));
        attempt(() -> COUNT.get("not the holder"));
        attempt(() -> COUNT.getAndSet(a, 1L));
        attempt(() -> COUNT.getAndSet(a, (Object) 1L));
        attempt(() -> COUNT.getAndSet(a, (Integer) null));
        attempt(() -> COUNT.get());
        attempt(() -> (long) EXACT.get(a));
        attempt(() -> TEXT.getAndSet(a, (Object) 1));
        attempt(() -> (Integer) TEXT.get(a));
        attempt(() -> TEXT.getAndAdd(a, "x"));
        attempt(() -> REAL.getAndBitwiseOr(a, 1.0));
        attempt(() -> FIXED.getAndSet(a, 1));
    }

    static void elements() {
        Object[] strings = new String[2];
        short[] shorts = {1, 2, 3};
        show(OBJECTS.compareAndSet(strings, 1, null, "b"), SHORTS.getAndAdd(shorts, 1, (short) -5), strings, shorts);
        attempt(() -> OBJECTS.getAndSet(strings, 0, 1));
        attempt(() -> OBJECTS.getVolatile(strings, 2));
        attempt(() -> SHORTS.get(shorts, -1));
        VarHandle local = MethodHandles.arrayElementVarHandle(long[].class);
        show(local.getAndBitwiseAnd(new long[] {0, -1L << 40}, 1, 6));

        byte[] bytes = new byte[16];
        BIG_INTS.set(bytes, 1, 0x010203ff);
        DOUBLES.setVolatile(bytes, 8, -2.5);
        show(BIG_INTS.getAndAdd(bytes, 4, 0x01000101), BIG_INTS.getAndBitwiseOr(bytes, 0, 0x40), DOUBLES.compareAndExchange(bytes, 8, -2.5, 1.0), bytes);
        attempt(() -> BIG_INTS.get(bytes, 13));
        attempt(() -> BIG_INTS.getVolatile(bytes, 2));
        attempt(() -> DOUBLES.getAndAdd(bytes, 8, 1.0));
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.wrap(bytes, 2, 6).slice(), ByteBuffer.allocateDirect(6)}) {
            BIG_CHARS.set(buffer, 3, 'Ω');
            show(buffer.getChar(3), (int) BIG_CHARS.getAcquire(buffer, 4));
            attempt(() -> BIG_CHARS.get(buffer, 5));
            attempt(() -> {
                BIG_CHARS.set(buffer.asReadOnlyBuffer(), 0, 'x');
                return "written";
            });
        }
    }

    public static void main(String[] args) {
        show("main");
        fields(new AccessModes());
        elements();
    }
}
