package java.lang.invoke;

import static java.lang.invoke.BoundMethodHandle.codeOf;

import java.lang.invoke.BoundMethodHandle.Code;
import java.lang.reflect.Array;
import java.util.Arrays;

/** The handles that rearrange arguments and results. Their callers have checked the types. */
final class Combinators {
    private Combinators() {}

    /** A new array, with {@code inserted} in place of {@code count} arguments. */
    static Object[] splice(Object[] arguments, int position, int count, Object[] inserted) {
        Object[] result = new Object[arguments.length - count + inserted.length];
        int end = position + count;
        System.arraycopy(arguments, 0, result, 0, position);
        System.arraycopy(inserted, 0, result, position, inserted.length);
        System.arraycopy(arguments, end, result, position + inserted.length, arguments.length - end);
        return result;
    }

    static Object[] replace(Object[] arguments, int position, int count, Object inserted) {
        return splice(arguments, position, count, new Object[] {inserted});
    }

    static Object toArray(Class<?> element, Object[] values) {
        Object array = Array.newInstance(element, values.length);
        for (int i = 0; i < values.length; i++) {
            Array.set(array, i, values[i]);
        }
        return array;
    }

    static MethodHandle identity(Class<?> type) {
        return new BoundMethodHandle(MethodType.methodType(type, type), arguments -> arguments[0]);
    }

    static MethodHandle constant(Class<?> type, Object value) {
        return new BoundMethodHandle(MethodType.methodType(type), arguments -> value);
    }

    /** Argument i of the target is argument {@code order[i]} of the result. */
    static MethodHandle permute(MethodHandle target, MethodType type, int[] order) {
        Code code = codeOf(target);
        return new BoundMethodHandle(type, arguments -> {
            Object[] passed = new Object[order.length];
            for (int i = 0; i < order.length; i++) {
                passed[i] = arguments[order[i]];
            }
            return code.run(passed);
        });
    }

    static MethodHandle drop(MethodHandle target, MethodType type, int position, int count) {
        Code code = codeOf(target);
        return new BoundMethodHandle(type, arguments -> code.run(splice(arguments, position, count, new Object[0])));
    }

    /** Runs {@code filter} on arguments from {@code position} on. Its result, if any, goes there. */
    static MethodHandle collect(
            MethodHandle target, MethodType type, int position, MethodHandle filter, boolean keepsArguments) {
        Code code = codeOf(target);
        Code collector = codeOf(filter);
        int count = filter.type().parameterCount();
        int consumed = keepsArguments ? 0 : count;
        boolean hasResult = filter.type().returnType() != void.class;
        return new BoundMethodHandle(type, arguments -> {
            Object result = collector.run(Arrays.copyOfRange(arguments, position, position + count));
            return code.run(splice(arguments, position, consumed, hasResult ? new Object[] {result} : new Object[0]));
        });
    }

    static MethodHandle filterResult(MethodHandle target, MethodHandle filter) {
        Code code = codeOf(target);
        Code after = codeOf(filter);
        int count = filter.type().parameterCount();
        return new BoundMethodHandle(target.type().changeReturnType(filter.type().returnType()), arguments -> {
            Object result = code.run(arguments);
            return after.run(count == 0 ? new Object[0] : new Object[] {result});
        });
    }

    /** Takes {@code count} elements, and returns their array. */
    static MethodHandle arrayMaker(Class<?> arrayType, int count) {
        Class<?> element = arrayType.getComponentType();
        Class<?>[] parameters = new Class<?>[count];
        Arrays.fill(parameters, element);
        return new BoundMethodHandle(
                MethodType.methodType(arrayType, parameters), arguments -> toArray(element, arguments));
    }

    /** Gives the target the elements of the array at {@code position}. */
    static MethodHandle spread(MethodHandle target, int position, Class<?> arrayType, int count) {
        Code code = codeOf(target);
        MethodType type = target.type().replaceParameterTypes(position, position + count, arrayType);
        return new BoundMethodHandle(
                type, arguments -> code.run(splice(arguments, position, 1, elements(arguments[position], count))));
    }

    static Object[] elements(Object array, int count) {
        if (array == null && count != 0) {
            throw new NullPointerException("null array reference");
        }
        if (array != null && Array.getLength(array) != count) {
            throw new IllegalArgumentException("array is not of length " + count);
        }
        Object[] elements = new Object[count];
        for (int i = 0; i < count; i++) {
            elements[i] = Array.get(array, i);
        }
        return elements;
    }
}
