package jdk.internal.cortado;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** Calls one method or constructor for reflection, with the conversions of JLS 5.3. */
public final class Invoker implements MethodAccessor, ConstructorAccessor {
    private final Class<?> owner;
    private final Members.Entry entry;
    private final Class<?>[] parameters;
    private final Class<?> result;

    public Invoker(Class<?> owner, int slot, Class<?>[] parameters, Class<?> result) {
        this.owner = owner;
        this.entry = Members.of(owner).entries[slot];
        this.parameters = parameters;
        this.result = result;
    }

    /** Calls the constructor without parameters of a class that a rule has kept, with no reflective object. */
    public static Object instantiate(String className) {
        Class<?> owner = ImageClasses.find(className);
        Members.Entry[] entries = owner == null ? new Members.Entry[0] : Members.of(owner).entries;
        for (Members.Entry entry : entries) {
            if (entry.name.equals("<init>") && entry.descriptor.equals("()V") && entry.location != 0) {
                try {
                    Support.initialize(owner);
                    Object instance = Unsafe.getUnsafe().allocateInstance(owner);
                    Intrinsics.callWith(entry.location, instance);
                    return instance;
                } catch (InstantiationException e) {
                    throw new InternalError(e);
                }
            }
        }
        throw ImageClasses.notCompiled("class " + className, className, " { <init>(); }");
    }

    @Override
    public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
        if (Modifier.isStatic(entry.access)) {
            Support.initialize(owner);
            return call(entry.location, null, arguments);
        }
        Class<?> type = receiver.getClass();
        if (!Support.isSubtype(type, owner)) {
            throw new IllegalArgumentException("object is not an instance of declaring class");
        }
        boolean virtual = entry.virtualOffset != 0;
        int code = virtual ? Unsafe.getUnsafe().getInt(type, entry.virtualOffset) : entry.location;
        return call(code, receiver, arguments);
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        if (Modifier.isAbstract(owner.getModifiers())) {
            throw new InstantiationException();
        }
        if (entry.location == 0) {
            throw notCompiled();
        }
        Support.initialize(owner);
        Object instance = Unsafe.getUnsafe().allocateInstance(owner);
        call(entry.location, instance, arguments);
        return instance;
    }

    private Error notCompiled() {
        String what = owner.getName() + '.' + entry.name + entry.descriptor;
        String member = entry.name.equals("<init>") ? entry.name : "*** " + entry.name;
        return ImageClasses.notCompiled(what, owner.getName(), " { " + member + "(...); }");
    }

    private Object call(int code, Object receiver, Object[] arguments) throws InvocationTargetException {
        if (code == 0 || entry.thunk == 0) {
            throw notCompiled();
        }
        if ((arguments == null ? 0 : arguments.length) != parameters.length) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        long[] primitives = new long[parameters.length + 1];
        Object[] references = new Object[parameters.length + 1];
        references[0] = receiver;
        for (int i = 0, to = receiver == null ? 0 : 1; i < parameters.length; i++, to++) {
            Object argument = arguments[i];
            if (parameters[i].isPrimitive()) {
                primitives[to] = unbox(argument, parameters[i]);
            } else if (argument == null || parameters[i].isInstance(argument)) {
                references[to] = argument;
            } else {
                throw mismatch();
            }
        }
        try {
            Intrinsics.callThunk(entry.thunk, code, primitives, references);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        return result.isPrimitive() ? box(primitives[0], result) : references[0];
    }

    private static IllegalArgumentException mismatch() {
        return new IllegalArgumentException("argument type mismatch");
    }

    /** The bits of {@code value}, widened to {@code type}. */
    private static long unbox(Object value, Class<?> type) {
        if (value == null) {
            throw new IllegalArgumentException();
        } else if (value instanceof Boolean flag && type == boolean.class) {
            return flag ? 1 : 0;
        } else if (value instanceof Character letter) {
            return type == char.class ? letter.charValue() : widen(letter.charValue(), int.class, type);
        } else if (value instanceof Byte number) {
            return widen(number.byteValue(), byte.class, type);
        } else if (value instanceof Short number) {
            return widen(number.shortValue(), short.class, type);
        } else if (value instanceof Integer number) {
            return widen(number.intValue(), int.class, type);
        } else if (value instanceof Long number) {
            return widen(number.longValue(), long.class, type);
        } else if (value instanceof Float number && type == float.class) {
            return Float.floatToRawIntBits(number);
        } else if (value instanceof Float number && type == double.class) {
            return Double.doubleToRawLongBits(number.floatValue());
        } else if (value instanceof Double number && type == double.class) {
            return Double.doubleToRawLongBits(number);
        }
        throw mismatch();
    }

    private static long widen(long value, Class<?> from, Class<?> to) {
        if (to == float.class) {
            return Float.floatToRawIntBits(value);
        } else if (to == double.class) {
            return Double.doubleToRawLongBits(value);
        } else if (signedWidth(to) >= signedWidth(from)) {
            return value;
        }
        throw mismatch();
    }

    private static int signedWidth(Class<?> type) {
        return type == byte.class ? 1 : type == short.class ? 2 : type == int.class ? 4 : type == long.class ? 8 : 0;
    }

    private static Object box(long bits, Class<?> type) {
        if (type == int.class) {
            return (int) bits;
        } else if (type == boolean.class) {
            return (int) bits != 0;
        } else if (type == long.class) {
            return bits;
        } else if (type == double.class) {
            return Double.longBitsToDouble(bits);
        } else if (type == float.class) {
            return Float.intBitsToFloat((int) bits);
        } else if (type == char.class) {
            return (char) bits;
        } else if (type == short.class) {
            return (short) bits;
        } else if (type == byte.class) {
            return (byte) bits;
        }
        return null;
    }
}
