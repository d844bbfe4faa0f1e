package java.lang.invoke;

import java.util.Arrays;

/** The handles that call their first argument, with one type. */
final class Invokers {
    private final MethodType type;

    Invokers(MethodType type) {
        this.type = type;
    }

    private static Object[] rest(Object[] arguments) {
        return Arrays.copyOfRange(arguments, 1, arguments.length);
    }

    MethodHandle exactInvoker() {
        return new DirectMethodHandle(type.invokerType(), MemberName.makeMethodHandleInvoke("invokeExact", type),
                given -> Linkage.invokeExact((MethodHandle) given[0], type, rest(given)));
    }

    MethodHandle genericInvoker() {
        return new DirectMethodHandle(type.invokerType(), MemberName.makeMethodHandleInvoke("invoke", type),
                given -> Linkage.invoke((MethodHandle) given[0], type, rest(given)));
    }

    /** All parameters but the leading ones are objects. */
    MethodHandle spreadInvoker(int leading) {
        int count = type.parameterCount() - leading;
        MethodType spreading = type.replaceParameterTypes(leading, leading + count, Object[].class).invokerType();
        return new BoundMethodHandle(spreading, given -> {
            Object[] spread = Combinators.splice(rest(given), leading, 1, Combinators.elements(given[leading + 1], count));
            return Linkage.invoke((MethodHandle) given[0], type, spread);
        });
    }

    MethodHandle varHandleMethodInvoker(VarHandle.AccessMode mode) {
        return varHandleInvoker(mode, false);
    }

    MethodHandle varHandleMethodExactInvoker(VarHandle.AccessMode mode) {
        return varHandleInvoker(mode, true);
    }

    private MethodHandle varHandleInvoker(VarHandle.AccessMode mode, boolean isExact) {
        return new DirectMethodHandle(type.insertParameterTypes(0, VarHandle.class),
                MemberName.makeVarHandleMethodInvoke(mode.methodName(), type),
                given -> ((InterpretedVarHandle) given[0]).access(mode, type, isExact, rest(given)));
    }
}
