package jdk.internal.misc;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.Members;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Support;
import jdk.internal.cortado.Threads;

/** The compiler implements the accesses themselves, and the runtime the bulk operations. */
final class Unsafe$Patch {
    private static final int ARRAY_DATA_OFFSET = 16;

    public static final int ARRAY_BOOLEAN_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_BYTE_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_SHORT_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_CHAR_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_INT_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_LONG_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_FLOAT_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_DOUBLE_BASE_OFFSET = ARRAY_DATA_OFFSET;
    public static final int ARRAY_OBJECT_BASE_OFFSET = ARRAY_DATA_OFFSET;

    public static final int ARRAY_BOOLEAN_INDEX_SCALE = 1;
    public static final int ARRAY_BYTE_INDEX_SCALE = 1;
    public static final int ARRAY_SHORT_INDEX_SCALE = 2;
    public static final int ARRAY_CHAR_INDEX_SCALE = 2;
    public static final int ARRAY_INT_INDEX_SCALE = 4;
    public static final int ARRAY_LONG_INDEX_SCALE = 8;
    public static final int ARRAY_FLOAT_INDEX_SCALE = 4;
    public static final int ARRAY_DOUBLE_INDEX_SCALE = 8;
    public static final int ARRAY_OBJECT_INDEX_SCALE = 4;

    public static int ADDRESS_SIZE = wordSize();
    private static Unsafe theUnsafe = (Unsafe) (Object) new Unsafe$Patch();

    private static native int wordSize();

    private static native int systemPageSize();

    private static native void swapBytes(Object base, long offset, long size, long width);

    private native void copyMemory0(Object source, long sourceOffset, Object target, long targetOffset, long size);

    public int pageSize() {
        return systemPageSize();
    }

    private void copySwapMemory0(
            Object source, long sourceOffset, Object target, long targetOffset, long size, long width) {
        copyMemory0(source, sourceOffset, target, targetOffset, size);
        swapBytes(target, targetOffset, size, width);
    }

    private int arrayBaseOffset0(Class<?> arrayClass) {
        checkArray(arrayClass);
        return ARRAY_DATA_OFFSET;
    }

    private int arrayIndexScale0(Class<?> arrayClass) {
        checkArray(arrayClass);
        return 1 << Class$Patch.of(arrayClass).instanceSize;
    }

    private static void checkArray(Class<?> c) {
        if (!c.isArray()) {
            // HotSpot fails to find the exception that it means to throw.
            throw new NoClassDefFoundError("java/lang/InvalidClassException");
        }
    }

    private long objectFieldOffset0(Field field) {
        return location(field, false);
    }

    private long objectFieldOffset1(Class<?> owner, String name) {
        return Members.fieldLocation(owner, name);
    }

    private long staticFieldOffset0(Field field) {
        return location(field, true);
    }

    /** The offset of a static field is its address. */
    private Object staticFieldBase0(Field field) {
        location(field, true);
        return null;
    }

    private static long location(Field field, boolean isStatic) {
        if (Modifier.isStatic(field.getModifiers()) != isStatic) {
            throw new IllegalArgumentException();
        }
        return Members.fieldLocation(field.getDeclaringClass(), field.getName());
    }

    private boolean shouldBeInitialized0(Class<?> c) {
        return Class$Patch.of(c).initState != 0;
    }

    private void ensureClassInitialized0(Class<?> c) {
        Support.initialize(c);
    }

    public Object allocateInstance(Class<?> c) throws InstantiationException, IllegalAccessException {
        // Interfaces, arrays and primitives are abstract too.
        if (Modifier.isAbstract(c.getModifiers())) {
            throw new InstantiationException(c.getName());
        }
        if (c == Class.class) {
            throw new IllegalAccessException(c.getName());
        }
        if ((Class$Patch.of(c).flags & Class$Patch.INSTANTIATED) == 0) {
            throw ImageClasses.notCompiled("creating a ".concat(c.getName()), c.getName(), " { <init>(...); }");
        }
        Support.initialize(c);
        return Support.withFinalizer(Memory.allocate(c, 0));
    }

    public void throwException(Throwable throwable) throws Throwable {
        throw throwable;
    }

    public Class<?> defineClass0(
            String name, byte[] bytes, int start, int length, ClassLoader loader, ProtectionDomain domain) {
        throw Support.unsupported("defining a class at run time");
    }

    /** An absolute time is in milliseconds since the epoch. Any other is in nanoseconds, with 0 for ever. */
    public void park(boolean isAbsolute, long time) {
        if (isAbsolute) {
            long now = System.currentTimeMillis();
            Threads.park(time <= now ? 0 : Threads.nanos(time - now));
        } else {
            Threads.park(time == 0 ? Threads.FOREVER : Math.max(time, 0));
        }
    }

    public void unpark(Object thread) {
        if (thread instanceof Thread target) {
            Thread$Patch.unparkThread(target);
        }
    }
}
