package java.lang.invoke;

import java.util.Arrays;

/** Each is a {@link BoundMethodHandle}, and has no form. */
abstract class MethodHandle$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private final MethodType type;

    static {
        int none = 0;
    }

    MethodHandle$Patch(MethodType type, LambdaForm unused) {
        // A call passes the handle too.
        MethodType.checkSlotCount(type.parameterSlotCount() + 1);
        this.type = type;
    }

    private native MethodType asSpreaderChecks(Class<?> arrayType, int position, int count);

    private MethodHandle self() {
        return (MethodHandle) (Object) this;
    }

    public Object invokeWithArguments(Object... arguments) throws Throwable {
        Object[] own = arguments == null ? new Object[0] : Arrays.copyOf(arguments, arguments.length, Object[].class);
        return Linkage.invoke(self(), MethodType.genericMethodType(own.length), own);
    }

    public MethodHandle asSpreader(int position, Class<?> arrayType, int count) {
        return Combinators.spread(self().asType(asSpreaderChecks(arrayType, position, count)), position, arrayType, count);
    }

    public MethodHandle asCollector(int position, Class<?> arrayType, int count) {
        self().asCollectorChecks(arrayType, position, count);
        MethodType collecting = type.asCollectorType(arrayType, position, count);
        return Combinators.collect(self(), collecting, position, Combinators.arrayMaker(arrayType, count), false);
    }
}
