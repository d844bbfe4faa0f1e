package java.lang.invoke;

import sun.invoke.util.Wrapper;

/**
 * Every method handle: a type, and a function of boxed arguments. The JDK's own classes of handles run code that they
 * generate, so this one and its neighbours take their names and their places.
 */
class BoundMethodHandle extends MethodHandle {
    /** A primitive comes and goes in exactly its own wrapper, and void is null. The code may overwrite the array. */
    interface Code {
        Object run(Object[] arguments) throws Throwable;
    }

    final Code code;

    BoundMethodHandle(MethodType type, Code code) {
        super(type, null);
        this.code = code;
    }

    static Code codeOf(MethodHandle handle) {
        return ((BoundMethodHandle) handle).code;
    }

    static Object call(MethodHandle handle, Object... arguments) throws Throwable {
        return codeOf(handle).run(arguments);
    }

    @Override
    MethodHandle copyWith(MethodType type, LambdaForm unused) {
        return new BoundMethodHandle(type, code);
    }

    @Override
    final BoundMethodHandle rebind() {
        return this;
    }

    @Override
    final BoundMethodHandle bindArgumentL(int position, Object value) {
        return new BoundMethodHandle(
                type().dropParameterTypes(position, position + 1),
                arguments -> code.run(Combinators.replace(arguments, position, 0, value)));
    }

    final BoundMethodHandle bindArgumentI(int position, int value) {
        return bindArgumentL(position, Wrapper.forPrimitiveType(type().parameterType(position)).wrap(value));
    }

    final BoundMethodHandle bindArgumentJ(int position, long value) {
        return bindArgumentL(position, value);
    }

    final BoundMethodHandle bindArgumentF(int position, float value) {
        return bindArgumentL(position, value);
    }

    final BoundMethodHandle bindArgumentD(int position, double value) {
        return bindArgumentL(position, value);
    }
}
