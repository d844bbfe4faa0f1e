package java.lang.invoke;

import java.util.List;
import sun.invoke.util.Wrapper;

/** The combinators that would edit a form. The JDK's own checks stay. */
class MethodHandles$Patch {
    static final MemberName.Factory IMPL_NAMES = MemberName.getFactory();

    private static native int dropArgumentChecks(MethodType type, int position, List<Class<?>> dropped);

    private static native void filterArgumentsCheckArity(MethodHandle target, int position, MethodHandle[] filters);

    private static native void filterArgumentChecks(MethodHandle target, int position, MethodHandle filter);

    private static native MethodType collectArgumentsChecks(MethodHandle target, int position, MethodHandle filter);

    private static native void filterReturnValueChecks(MethodType target, MethodType filter);

    private static native Class<?> foldArgumentChecks(int position, MethodType target, MethodType combiner);

    public static MethodHandle identity(Class<?> type) {
        return Combinators.identity(type);
    }

    private static MethodHandle zero(Wrapper wrapper, Class<?> type) {
        return Combinators.constant(type, wrapper.zero());
    }

    public static MethodHandle permuteArguments(MethodHandle target, MethodType type, int... order) {
        int[] own = order.clone();
        MethodHandles.permuteArgumentChecks(own, type, target.type());
        return Combinators.permute(target, type, own);
    }

    private static MethodHandle dropArguments0(MethodHandle target, int position, List<Class<?>> dropped) {
        int count = dropArgumentChecks(target.type(), position, dropped);
        MethodType type = target.type().insertParameterTypes(position, dropped);
        return count == 0 ? target : Combinators.drop(target, type, position, count);
    }

    public static MethodHandle dropReturn(MethodHandle target) {
        MethodType type = target.type().changeReturnType(void.class);
        return type == target.type() ? target : Conversions.adapt(target, type, true);
    }

    public static MethodHandle filterArguments(MethodHandle target, int position, MethodHandle... filters) {
        filterArgumentsCheckArity(target, position, filters);
        // The outermost runs first.
        for (int i = filters.length - 1; i >= 0; i--) {
            if (filters[i] != null) {
                target = filterArgument(target, position + i, filters[i]);
            }
        }
        return target;
    }

    static MethodHandle filterArgument(MethodHandle target, int position, MethodHandle filter) {
        filterArgumentChecks(target, position, filter);
        return collectArguments(target, position, filter);
    }

    public static MethodHandle collectArguments(MethodHandle target, int position, MethodHandle filter) {
        return Combinators.collect(target, collectArgumentsChecks(target, position, filter), position, filter, false);
    }

    public static MethodHandle foldArguments(MethodHandle target, int position, MethodHandle combiner) {
        int inserted = foldArgumentChecks(position, target.type(), combiner.type()) == void.class ? 0 : 1;
        MethodType type = target.type().dropParameterTypes(position, position + inserted);
        return Combinators.collect(target, type, position, combiner, true);
    }

    public static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
        filterReturnValueChecks(target.type(), filter.type());
        return Combinators.filterResult(target, filter);
    }
}
