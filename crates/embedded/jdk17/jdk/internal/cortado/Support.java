package jdk.internal.cortado;

import static java.lang.Class$Patch.of;

import java.io.IOException;
import java.lang.ref.Finalizer$Patch;
import java.lang.ref.PendingReferences;

/**
 * What compiled code calls and the runtime jumps to. Messages are HotSpot's. This class has no initializer,
 * since it is what runs them.
 */
public final class Support {
    /** The first such error. It is thrown again when there is no room for another. */
    private static OutOfMemoryError heapExhausted;

    private Support() {}

    public static void main() {
        int status = 0;
        try {
            Threads.attachMain();
            Startup.initializeSystem();
            Startup.runMain();
        } catch (Throwable uncaught) {
            status = 1;
            Threads.dispatch(uncaught);
        }
        try {
            Memory.useReserve(true);
            Threads.finishCurrent();
            Threads.awaitUserThreads();
            Shutdown$Patch.runAllHooks();
        } finally {
            Shutdown$Patch.haltNow(status);
        }
    }

    /** Null stands for the reference handler, which the collector starts. */
    public static void runThread(Thread thread) {
        try {
            if (thread == null) {
                PendingReferences.serve();
            } else {
                thread.run();
            }
        } catch (Throwable uncaught) {
            Threads.dispatch(uncaught);
        }
        Threads.finishCurrent();
    }

    /** The kinds are the runtime's {@code ErrorKind}. */
    public static void raise(int kind, byte[] utf8) throws Throwable {
        if (kind == 0) {
            throw heapExhausted();
        }
        if (kind == 1) {
            // The runtime lent a margin of stack for this. Throwing needs none.
            try {
                throw new StackOverflowError();
            } finally {
                Threads.returnStack();
            }
        }
        String message = utf8 == null ? null : String$Patch.fromUtf8(utf8);
        throw switch (kind) {
            case 2 -> new OutOfMemoryError(message);
            case 3 -> new NullPointerException(message);
            case 4 -> new IllegalMonitorStateException(message);
            case 5 -> new IllegalArgumentException(message);
            case 6 -> new IndexOutOfBoundsException(message);
            case 8 -> new IOException(message);
            case 9 -> new ArrayIndexOutOfBoundsException(message);
            case 10 -> new ArrayStoreException(message);
            case 11 -> new InterruptedException(message);
            default -> new InternalError(message);
        };
    }

    private static OutOfMemoryError heapExhausted() {
        boolean usedReserve = Memory.useReserve(true);
        if (usedReserve && heapExhausted != null) {
            return heapExhausted;
        }
        try {
            OutOfMemoryError error = new OutOfMemoryError("Java heap space");
            if (heapExhausted == null) {
                heapExhausted = error;
            }
            return error;
        } finally {
            Memory.useReserve(usedReserve);
        }
    }

    public static void throwNullPointer() {
        throw new NullPointerException();
    }

    public static void throwIndex(int index, int length) {
        throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }

    public static void throwDivideByZero() {
        throw new ArithmeticException("/ by zero");
    }

    public static void throwNegativeSize(int length) {
        throw new NegativeArraySizeException(Integer.toString(length));
    }

    public static void throwClassCast(Object object, Class<?> target) {
        String from = object.getClass().getName();
        String to = target.getName();
        String fromHome = home(object.getClass());
        String toHome = home(target);
        StringBuilder text = new StringBuilder("class ").append(from).append(" cannot be cast to class ");
        text.append(to).append(" (").append(from);
        if (fromHome.equals(toHome)) {
            text.append(" and ").append(to).append(" are in ");
        } else {
            text.append(" is in ").append(fromHome).append("; ").append(to).append(" is in ");
        }
        throw new ClassCastException(text.append(toHome).append(')').toString());
    }

    private static String home(Class<?> c) {
        while (c.isArray()) {
            c = of(c).componentType;
        }
        String module = c.isPrimitive() ? "java.base" : of(c).moduleName;
        return module == null
                ? "unnamed module of loader 'app'"
                : "module ".concat(module).concat(" of loader 'bootstrap'");
    }

    public static void throwAbstractMethod() {
        throw new AbstractMethodError();
    }

    public static Throwable linkageError(int kind, String message) {
        return switch (kind) {
            case 0 -> new NoClassDefFoundError(message);
            case 1 -> new NoSuchMethodError(message);
            case 2 -> new NoSuchFieldError(message);
            case 3 -> new IncompatibleClassChangeError(message);
            case 4 -> new AbstractMethodError(message);
            case 5 -> new UnsatisfiedLinkError(message);
            case 6 -> new InstantiationError(message);
            case 7 -> new IllegalAccessError(message);
            case 8 -> new BootstrapMethodError(message);
            default -> new UnsupportedFeatureError(message);
        };
    }

    /** The build lists each reachable call of this. */
    public static Error unsupported(String what) {
        return new UnsupportedFeatureError(what);
    }

    public static boolean isSubtype(Class<?> c, Class<?> other) {
        if (c == other) {
            return true;
        }
        Class$Patch target = of(other);
        if ((target.flags & (Class$Patch.ARRAY | Class$Patch.PRIMITIVE)) != 0) {
            return Memory.isSubtype(c, other);
        }
        if ((target.flags & Class$Patch.INTERFACE) != 0) {
            // The bits are counted from the start of the class, which is four ints before an array's elements.
            return (Bytes.intAt(c, (target.interfaceBit >> 5) - 4) >> target.interfaceBit & 1) != 0;
        }
        int id = of(c).typeId;
        return id >= target.typeId && id <= target.lastSubtypeId;
    }

    public static boolean isInstance(Object object, Class<?> target) {
        return object != null && isSubtype(object.getClass(), target);
    }

    public static void checkCast(Object object, Class<?> target) {
        if (object != null && !isSubtype(object.getClass(), target)) {
            throwClassCast(object, target);
        }
    }

    public static void checkStore(Object[] array, Object value) {
        if (!isSubtype(value.getClass(), of(array.getClass()).componentType)) {
            throw new ArrayStoreException(value.getClass().getName());
        }
    }

    public static void initialize(Class<?> c) {
        if (of(c).initState != Initialization.DONE) {
            Initialization.run(c);
        }
    }

    public static void registerFinalizer(Object object) {
        Finalizer$Patch.add(object);
    }

    /** Registers an object that the runtime allocated, if it has a finalizer. */
    public static Object withFinalizer(Object object) {
        if ((of(object.getClass()).flags & Class$Patch.FINALIZABLE) != 0) {
            registerFinalizer(object);
        }
        return object;
    }

    public static Object newMultiArray(Class<?> arrayClass, int[] lengths) {
        for (int length : lengths) {
            if (length < 0) {
                throwNegativeSize(length);
            }
        }
        return newDimension(arrayClass, lengths, 0);
    }

    private static Object newDimension(Class<?> arrayClass, int[] lengths, int dimension) {
        Object array = Memory.allocate(arrayClass, lengths[dimension]);
        if (dimension + 1 < lengths.length) {
            Object[] rows = (Object[]) array;
            for (int i = 0; i < rows.length; i++) {
                rows[i] = newDimension(of(arrayClass).componentType, lengths, dimension + 1);
            }
        }
        return array;
    }

    public static Class<?> arrayClassOf(Class<?> component) {
        Class<?> existing = of(component).arrayClass;
        return existing != null ? existing : ArrayClasses.create(component);
    }
}
