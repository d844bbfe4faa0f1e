package java.lang.invoke;

import java.util.Arrays;

/** A handle of variable arity. Its last parameter is the array that collects arguments. */
final class VarargsHandle extends BoundMethodHandle {
    /** With more arguments than this, a type for the call may need more slots than a method can have. */
    private static final int TYPED_ARGUMENT_LIMIT = 127;

    private final MethodHandle fixed;

    VarargsHandle(MethodHandle fixed) {
        super(fixed.type(), codeOf(fixed));
        this.fixed = fixed;
    }

    @Override
    public boolean isVarargsCollector() {
        return true;
    }

    @Override
    public MethodHandle asFixedArity() {
        return fixed;
    }

    @Override
    public MethodHandle withVarargs(boolean makeVarargs) {
        return makeVarargs ? this : fixed;
    }

    @Override
    MethodHandle asTypeUncached(MethodType wanted) {
        Class<?> arrayType = type().lastParameterType();
        int collected = wanted.parameterCount() - (type().parameterCount() - 1);
        MethodHandle target = fixed;
        if (collected != 1 || !arrayType.isAssignableFrom(wanted.lastParameterType())) {
            try {
                target = fixed.asCollector(arrayType, collected);
            } catch (IllegalArgumentException e) {
                throw new WrongMethodTypeException("cannot build collector", e);
            }
        }
        return asTypeCache = target.asType(wanted);
    }

    @Override
    public Object invokeWithArguments(Object... arguments) throws Throwable {
        int leading = type().parameterCount() - 1;
        if (arguments == null || arguments.length <= Math.max(leading, TYPED_ARGUMENT_LIMIT)) {
            return super.invokeWithArguments(arguments);
        }
        Class<?> element = type().lastParameterType().getComponentType();
        Object[] trailing = Arrays.copyOfRange(arguments, leading, arguments.length, Object[].class);
        for (int i = 0; i < trailing.length; i++) {
            trailing[i] = Conversions.convert(trailing[i], Object.class, element, true);
        }
        Object[] passed = Arrays.copyOf(arguments, leading + 1, Object[].class);
        passed[leading] = Combinators.toArray(element, trailing);
        return fixed.invokeWithArguments(passed);
    }

    @Override
    boolean isCrackable() {
        return fixed.isCrackable();
    }

    @Override
    MemberName internalMemberName() {
        return fixed.internalMemberName();
    }

    @Override
    boolean isInvokeSpecial() {
        return fixed.isInvokeSpecial();
    }
}
