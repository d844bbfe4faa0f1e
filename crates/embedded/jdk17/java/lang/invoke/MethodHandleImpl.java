package java.lang.invoke;

import static java.lang.invoke.BoundMethodHandle.call;
import static java.lang.invoke.BoundMethodHandle.codeOf;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.BoundMethodHandle.Code;
import java.lang.reflect.Array;
import java.util.Iterator;
import java.util.List;

/** The handles for arrays and for control flow, under the names by which {@code MethodHandles} asks for them. */
final class MethodHandleImpl {
    // The JDK's code has these numbers compiled in.
    private static final int COUNTED_LOOP_PREDICATE = 2;
    private static final int COUNTED_LOOP_STEP = 3;
    private static final int ITERATOR = 4;
    private static final int HAS_NEXT = 5;
    private static final int NEXT = 6;
    private static final int NEW_ARRAY = 7;

    enum ArrayAccess {
        GET,
        SET,
        LENGTH
    }

    private MethodHandleImpl() {}

    static MethodHandle getConstantHandle(int index) {
        return switch (index) {
            case COUNTED_LOOP_PREDICATE -> new BoundMethodHandle(
                    methodType(boolean.class, int.class, int.class), given -> (int) given[1] < (int) given[0]);
            case COUNTED_LOOP_STEP ->
                    new BoundMethodHandle(methodType(int.class, int.class, int.class), given -> (int) given[1] + 1);
            case ITERATOR -> new BoundMethodHandle(
                    methodType(Iterator.class, Iterable.class), given -> ((Iterable<?>) given[0]).iterator());
            case HAS_NEXT -> new BoundMethodHandle(
                    methodType(boolean.class, Iterator.class), given -> ((Iterator<?>) given[0]).hasNext());
            case NEXT -> new BoundMethodHandle(
                    methodType(Object.class, Iterator.class), given -> ((Iterator<?>) given[0]).next());
            case NEW_ARRAY -> new BoundMethodHandle(methodType(Object.class, Class.class, int.class),
                    given -> Array.newInstance((Class<?>) given[0], (int) given[1]));
            default -> throw new InternalError("no constant handle has the number " + index);
        };
    }

    static MethodHandle makeArrayElementAccessor(Class<?> arrayType, ArrayAccess access) {
        if (!arrayType.isArray()) {
            throw new IllegalArgumentException("not an array: " + arrayType);
        }
        if (access == ArrayAccess.LENGTH) {
            return new BoundMethodHandle(methodType(int.class, arrayType), given -> Array.getLength(given[0]));
        }
        return VarHandles.makeArrayElementHandle(arrayType)
                .toMethodHandle(access == ArrayAccess.GET ? VarHandle.AccessMode.GET : VarHandle.AccessMode.SET);
    }

    static MethodHandle makePairwiseConvert(MethodHandle target, MethodType type, boolean isStrict) {
        return Conversions.adapt(target, type, isStrict);
    }

    static MethodHandle makeVarargsCollector(MethodHandle target, Class<?> arrayType) {
        MethodType type = target.type().changeParameterType(target.type().parameterCount() - 1, arrayType);
        return new VarargsHandle(target.asFixedArity().asType(type));
    }

    static MethodHandle makeGuardWithTest(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        return new BoundMethodHandle(
                target.type(), given -> call((boolean) call(test, given.clone()) ? target : fallback, given));
    }

    static MethodHandle makeTableSwitch(MethodType type, MethodHandle fallback, MethodHandle[] cases) {
        return new BoundMethodHandle(type, given -> {
            int selector = (int) given[0];
            return call(selector >= 0 && selector < cases.length ? cases[selector] : fallback, given);
        });
    }

    static MethodHandle throwException(MethodType type) {
        return new BoundMethodHandle(type, given -> {
            throw (Throwable) given[0];
        });
    }

    static MethodHandle makeGuardWithCatch(
            MethodHandle target, Class<? extends Throwable> caught, MethodHandle handler) {
        return new BoundMethodHandle(target.type(), given -> {
            try {
                return call(target, given.clone());
            } catch (Throwable thrown) {
                if (!caught.isInstance(thrown)) {
                    throw thrown;
                }
                return call(handler, Combinators.replace(given, 0, 0, thrown));
            }
        });
    }

    static MethodHandle makeTryFinally(
            MethodHandle target, MethodHandle cleanup, Class<?> result, List<Class<?>> parameters) {
        Object zero = Conversions.convert(null, void.class, result, true);
        return new BoundMethodHandle(target.type(), given -> {
            Throwable thrown = null;
            Object returned = zero;
            try {
                returned = call(target, given.clone());
            } catch (Throwable e) {
                thrown = e;
            }
            Object[] outcome = result == void.class ? new Object[] {thrown} : new Object[] {thrown, returned};
            returned = call(cleanup, Combinators.splice(given, 0, 0, outcome));
            if (thrown != null) {
                throw thrown;
            }
            return returned;
        });
    }

    /** Each list has a handle for each clause. All but the initializers take the variables, then the arguments. */
    static MethodHandle makeLoop(Class<?> result, List<Class<?>> parameters, List<MethodHandle> initializers,
            List<MethodHandle> steps, List<MethodHandle> predicates, List<MethodHandle> finalizers) {
        int[] variableOf = new int[steps.size()];
        int variables = 0;
        for (int clause = 0; clause < variableOf.length; clause++) {
            variableOf[clause] = steps.get(clause).type().returnType() == void.class ? -1 : variables++;
        }
        Object[] blanks = new Object[variables];
        return new BoundMethodHandle(methodType(result, parameters), given -> {
            Object[] state = Combinators.splice(given, 0, 0, blanks);
            for (int clause = 0; clause < variableOf.length; clause++) {
                assign(state, variableOf[clause], call(initializers.get(clause), given.clone()));
            }
            for (int clause = 0; ; clause = (clause + 1) % variableOf.length) {
                assign(state, variableOf[clause], call(steps.get(clause), state.clone()));
                if (!(boolean) call(predicates.get(clause), state.clone())) {
                    return call(finalizers.get(clause), state);
                }
            }
        });
    }

    private static void assign(Object[] state, int variable, Object value) {
        if (variable >= 0) {
            state[variable] = value;
        }
    }

    static MethodHandle fakeMethodHandleInvoke(MemberName method) {
        return refusing(method, "MethodHandle");
    }

    static MethodHandle fakeVarHandleInvoke(MemberName method) {
        return refusing(method, "VarHandle");
    }

    /** Stands for a signature-polymorphic method that came from core reflection. */
    private static MethodHandle refusing(MemberName method, String owner) {
        Code code = given -> {
            throw new UnsupportedOperationException("cannot reflectively invoke " + owner);
        };
        return new DirectMethodHandle(method.getInvocationType(), method, code).withVarargs(true);
    }

    /** Calls whatever is the target of the site at the time. */
    static MethodHandle dynamicInvoker(CallSite site) {
        return new BoundMethodHandle(site.type(), given -> codeOf(site.getTargetVolatile()).run(given));
    }

    static MethodHandle uninitializedTarget(MethodType type) {
        return new BoundMethodHandle(type, given -> {
            throw new IllegalStateException("uninitialized call site");
        });
    }

    /** A null element stands for the next argument. */
    static MethodHandle concatenation(MethodType type, List<String> elements) {
        return new BoundMethodHandle(type, given -> {
            StringBuilder text = new StringBuilder();
            int next = 0;
            for (String element : elements) {
                text.append(element == null ? String.valueOf(given[next++]) : element);
            }
            return text.toString();
        });
    }
}
