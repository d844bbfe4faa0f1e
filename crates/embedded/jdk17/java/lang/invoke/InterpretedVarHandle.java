package java.lang.invoke;

import java.lang.invoke.BoundMethodHandle.Code;
import java.util.Optional;
import jdk.internal.cortado.Boxes;

/** A VarHandle that exists at run time. The compiler does away with those that it can see being made. */
final class InterpretedVarHandle extends VarHandle {
    /** What a mode asks of a variable, from the least to the most. */
    enum Demand {
        READ,
        WRITE,
        SWAP,
        ADD,
        BITWISE
    }

    /** Finds the variable that some coordinates denote. */
    abstract static class Locator {
        final Variable variable;
        final Class<?>[] coordinates;

        Locator(Variable variable, Class<?>... coordinates) {
            this.variable = variable;
            this.coordinates = coordinates;
        }

        abstract Object base(Object[] arguments);

        /** Checks the coordinates too. */
        abstract long offset(Object[] arguments, Demand demand, boolean isPlain);

        boolean supports(Demand demand) {
            Class<?> type = variable.type;
            return switch (demand) {
                case READ, WRITE, SWAP -> true;
                case ADD -> type.isPrimitive() && type != boolean.class;
                case BITWISE -> type.isPrimitive() && type != float.class && type != double.class;
            };
        }

        Optional<VarHandleDesc> describe() {
            return Optional.empty();
        }
    }

    private final Locator locator;
    /** By mode. */
    private final MethodHandle[] handles = new MethodHandle[AccessMode.COUNT];

    InterpretedVarHandle(Locator locator, boolean isExact) {
        super(null, isExact);
        this.locator = locator;
    }

    @Override
    public VarHandle withInvokeExactBehavior() {
        return exact ? this : new InterpretedVarHandle(locator, true);
    }

    @Override
    public VarHandle withInvokeBehavior() {
        return exact ? new InterpretedVarHandle(locator, false) : this;
    }

    @Override
    public Optional<VarHandleDesc> describeConstable() {
        return locator.describe();
    }

    @Override
    MethodType accessModeTypeUncached(AccessType access) {
        return access.accessModeType(null, locator.variable.type, locator.coordinates);
    }

    boolean supports(AccessMode mode) {
        return locator.supports(demand(mode));
    }

    private static Demand demand(AccessMode mode) {
        if (mode.at == AccessType.GET || mode.at == AccessType.SET) {
            return mode.at == AccessType.GET ? Demand.READ : Demand.WRITE;
        }
        String name = mode.methodName();
        return name.startsWith("getAndAdd") ? Demand.ADD : name.startsWith("getAndBitwise") ? Demand.BITWISE : Demand.SWAP;
    }

    /** A call with the given type. */
    Object access(AccessMode mode, MethodType type, boolean isExact, Object[] arguments) throws Throwable {
        MethodHandle handle = toMethodHandle(mode);
        if (exact || isExact) {
            return Linkage.invokeExact(handle, type, arguments);
        }
        if (handle.type() != type && !supports(mode)) {
            throw new UnsupportedOperationException();
        }
        return Linkage.invoke(handle, type, arguments);
    }

    @Override
    public MethodHandle toMethodHandle(AccessMode mode) {
        MethodHandle handle = handles[mode.ordinal()];
        if (handle == null) {
            handle = handles[mode.ordinal()] = new BoundMethodHandle(accessModeType(mode), code(mode));
        }
        return handle;
    }

    private Code code(AccessMode mode) {
        Demand demand = demand(mode);
        if (!locator.supports(demand)) {
            return arguments -> {
                throw new UnsupportedOperationException();
            };
        }
        Variable variable = locator.variable;
        int first = locator.coordinates.length;
        boolean isPlain = mode == AccessMode.GET || mode == AccessMode.SET;
        return arguments -> {
            long offset = locator.offset(arguments, demand, isPlain);
            Object base = locator.base(arguments);
            Object result = switch (mode.at) {
                case GET -> variable.get(base, offset, isPlain);
                case SET -> variable.set(base, offset, arguments[first], isPlain);
                case COMPARE_AND_SET -> variable.compareAndSet(base, offset, arguments[first], arguments[first + 1]);
                case COMPARE_AND_EXCHANGE ->
                        variable.compareAndExchange(base, offset, arguments[first], arguments[first + 1]);
                case GET_AND_UPDATE -> update(mode, demand, base, offset, arguments[first]);
            };
            // A direct buffer's memory is freed once the buffer is unreachable.
            java.lang.ref.Reference.reachabilityFence(arguments);
            return result;
        };
    }

    private Object update(AccessMode mode, Demand demand, Object base, long offset, Object operand) {
        Variable variable = locator.variable;
        while (true) {
            Object old = variable.get(base, offset, false);
            Object updated = demand == Demand.SWAP ? operand : combine(mode, demand, old, operand);
            if (variable.compareAndSet(base, offset, old, updated)) {
                return old;
            }
        }
    }

    private Object combine(AccessMode mode, Demand demand, Object old, Object operand) {
        Class<?> type = locator.variable.type;
        if (type == float.class) {
            return (float) old + (float) operand;
        } else if (type == double.class) {
            return (double) old + (double) operand;
        }
        long left = Boxes.bits(old, type);
        long right = Boxes.bits(operand, type);
        if (demand == Demand.ADD) {
            return Boxes.box(left + right, type);
        }
        return Boxes.box(switch (mode.methodName().charAt("getAndBitwise".length())) {
            case 'O' -> left | right;
            case 'A' -> left & right;
            default -> left ^ right;
        }, type);
    }
}
