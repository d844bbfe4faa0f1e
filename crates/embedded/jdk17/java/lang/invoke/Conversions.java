package java.lang.invoke;

import sun.invoke.util.Wrapper;

/** What {@code asType} does to a value, or if not strict, what {@code explicitCastArguments} does. */
final class Conversions {
    private Conversions() {}

    /** The types have the same number of parameters. */
    static MethodHandle adapt(MethodHandle target, MethodType outer, boolean isStrict) {
        BoundMethodHandle.Code code = BoundMethodHandle.codeOf(target);
        Class<?>[] given = outer.ptypes();
        Class<?>[] taken = target.type().ptypes();
        Class<?> returned = target.type().returnType();
        Class<?> wanted = outer.returnType();
        return new BoundMethodHandle(outer, arguments -> {
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = convert(arguments[i], given[i], taken[i], isStrict);
            }
            return convert(code.run(arguments), returned, wanted, isStrict);
        });
    }

    static Object convert(Object value, Class<?> from, Class<?> to, boolean isStrict) {
        if (from == to || to == Object.class) {
            return value;
        }
        if (!to.isPrimitive()) {
            return isStrict || !to.isInterface() ? to.cast(value) : value;
        }
        Wrapper wrapper = Wrapper.forPrimitiveType(to);
        if (to == void.class || from == void.class || value == null && !isStrict) {
            return wrapper.zero();
        }
        if (value.getClass() == wrapper.wrapperType()) {
            return value;
        }
        Wrapper actual = Wrapper.isWrapperType(value.getClass()) ? Wrapper.forWrapperType(value.getClass()) : null;
        if (actual == null || actual.isOther() || isStrict && !wrapper.isConvertibleFrom(actual)) {
            return wrapper.wrapperType().cast(value);
        }
        return wrapper.wrap(value);
    }
}
