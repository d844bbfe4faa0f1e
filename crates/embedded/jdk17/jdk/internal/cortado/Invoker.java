package jdk.internal.cortado;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** Calls one method or constructor for reflection or for a method handle. */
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
        if (!Support.isSubtype(receiver.getClass(), owner)) {
            throw new IllegalArgumentException("object is not an instance of declaring class");
        }
        return call(selectedBy(receiver), receiver, arguments);
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        if (Modifier.isAbstract(owner.getModifiers())) {
            throw new InstantiationException();
        }
        Object instance = allocate();
        call(instance, arguments);
        return instance;
    }

    /** Runs a constructor on an object that exists. */
    public Object call(Object receiver, Object[] arguments) throws InvocationTargetException {
        return call(entry.location, receiver, arguments);
    }

    /** Runs the method's own code, whatever overrides it. */
    Object invokeSpecial(Object receiver, Object[] arguments) throws InvocationTargetException {
        return call(ownCode(), receiver, arguments);
    }

    // For method handles, whose arguments have the right types and begin with the receiver. They wrap no exception.

    public Object callStatic(Object[] arguments) {
        Support.initialize(owner);
        return run(entry.location, null, arguments, 0);
    }

    public Object callVirtual(Object[] arguments) {
        return run(selectedBy(arguments[0]), arguments[0], arguments, 1);
    }

    public Object callSpecial(Object[] arguments) {
        return run(ownCode(), Objects.requireNonNull(arguments[0]), arguments, 1);
    }

    public Object construct(Object[] arguments) throws InstantiationException {
        Object instance = allocate();
        run(entry.location, instance, arguments, 0);
        return instance;
    }

    private Object allocate() throws InstantiationException {
        if (entry.location == 0 && !Modifier.isAbstract(owner.getModifiers())) {
            throw notCompiled();
        }
        return Unsafe.getUnsafe().allocateInstance(owner);
    }

    private int selectedBy(Object receiver) {
        Class<?> type = receiver.getClass();
        return entry.virtualOffset == 0 ? entry.location : Unsafe.getUnsafe().getInt(type, entry.virtualOffset);
    }

    private int ownCode() {
        if (Modifier.isAbstract(entry.access)) {
            throw new AbstractMethodError(owner.getName() + '.' + entry.name + entry.descriptor);
        }
        return entry.ownCode;
    }

    private Error notCompiled() {
        String what = owner.getName() + '.' + entry.name + entry.descriptor;
        String member = entry.name.equals("<init>") ? entry.name : "*** " + entry.name;
        return ImageClasses.notCompiled(what, owner.getName(), " { " + member + "(...); }");
    }

    private Object call(int code, Object receiver, Object[] arguments) throws InvocationTargetException {
        if ((arguments == null ? 0 : arguments.length) != parameters.length) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        requireCompiled(code);
        long[] primitives = new long[parameters.length + 1];
        Object[] references = unpack(receiver, arguments, 0, primitives, true);
        try {
            Intrinsics.callThunk(entry.thunk, code, primitives, references);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        return result(primitives, references);
    }

    private void requireCompiled(int code) {
        if (code == 0 || entry.thunk == 0) {
            throw notCompiled();
        }
    }

    private Object run(int code, Object receiver, Object[] arguments, int first) {
        requireCompiled(code);
        long[] primitives = new long[parameters.length + 1];
        Object[] references = unpack(receiver, arguments, first, primitives, false);
        Intrinsics.callThunk(entry.thunk, code, primitives, references);
        return result(primitives, references);
    }

    /** Sorts the arguments from {@code first} on into the two arrays of a thunk, and returns that of references. */
    private Object[] unpack(Object receiver, Object[] arguments, int first, long[] primitives, boolean checks) {
        Object[] references = new Object[primitives.length];
        references[0] = receiver;
        for (int i = 0, to = receiver == null ? 0 : 1; i < parameters.length; i++, to++) {
            Object argument = arguments[first + i];
            if (parameters[i].isPrimitive()) {
                primitives[to] = Boxes.bits(argument, parameters[i]);
            } else if (!checks || argument == null || parameters[i].isInstance(argument)) {
                references[to] = argument;
            } else {
                throw Boxes.mismatch();
            }
        }
        return references;
    }

    private Object result(long[] primitives, Object[] references) {
        return result.isPrimitive() ? Boxes.box(primitives[0], result) : references[0];
    }
}
