package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_getField;
import static java.lang.invoke.MethodHandleInfo.REF_getStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeInterface;
import static java.lang.invoke.MethodHandleInfo.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_putField;

import java.util.Objects;
import jdk.internal.cortado.Invoker;
import jdk.internal.cortado.Members;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Support;

/** A handle for a method, a constructor or a field. */
final class DirectMethodHandle extends BoundMethodHandle {
    private final MemberName member;

    DirectMethodHandle(MethodType type, MemberName member, Code code) {
        super(type, code);
        this.member = member;
    }

    /** {@code named} is the class in which the method was looked up. */
    static DirectMethodHandle make(byte kind, Class<?> named, MemberName method, Class<?> caller) {
        Invoker invoker = invoker(method);
        if (method.isStatic()) {
            return new DirectMethodHandle(method.getMethodType(), method, invoker::callStatic);
        }
        MethodType type = method.getMethodType().insertParameterTypes(0, named);
        if (named.isArray() && method.getName().equals("clone")) {
            return new DirectMethodHandle(type, method, arguments -> Memory.copy(Objects.requireNonNull(arguments[0])));
        }
        if (kind == REF_invokeSpecial) {
            return new DirectMethodHandle(type, method.asSpecial(), invoker::callSpecial);
        }
        if (kind != REF_invokeInterface) {
            return new DirectMethodHandle(type, method, invoker::callVirtual);
        }
        return new DirectMethodHandle(type, method, arguments -> {
            // An explicit cast lets any object pass for an interface.
            if (!named.isAssignableFrom(arguments[0].getClass())) {
                throw new IncompatibleClassChangeError("Class " + arguments[0].getClass().getName()
                        + " does not implement the requested interface " + named.getName());
            }
            return invoker.callVirtual(arguments);
        });
    }

    static DirectMethodHandle make(MemberName constructor) {
        MethodType type = constructor.getMethodType().changeReturnType(constructor.getDeclaringClass());
        return new DirectMethodHandle(type, constructor, invoker(constructor)::construct);
    }

    static DirectMethodHandle make(Class<?> named, MemberName field) {
        Class<?> owner = field.getDeclaringClass();
        Variable variable = new Variable(field.getFieldType());
        long offset = Members.fieldLocation(owner, field.getName());
        boolean isPlain = !field.isVolatile();
        Code code = switch (field.getReferenceKind()) {
            case REF_getField -> arguments -> variable.get(Objects.requireNonNull(arguments[0]), offset, isPlain);
            case REF_putField ->
                    arguments -> variable.set(Objects.requireNonNull(arguments[0]), offset, arguments[1], isPlain);
            case REF_getStatic -> arguments -> {
                Support.initialize(owner);
                return variable.get(null, offset, isPlain);
            };
            default -> arguments -> {
                Support.initialize(owner);
                return variable.set(null, offset, arguments[0], isPlain);
            };
        };
        MethodType type = field.getMethodOrFieldType();
        return new DirectMethodHandle(field.isStatic() ? type : type.insertParameterTypes(0, named), field, code);
    }

    private static Invoker invoker(MemberName method) {
        Class<?> owner = method.getDeclaringClass();
        MethodType type = method.getMethodType();
        int slot = Members.of(owner).slot(method.getName(), type.toMethodDescriptorString());
        return new Invoker(owner, slot, type.ptypes(), type.returnType());
    }

    @Override
    MethodHandle copyWith(MethodType type, LambdaForm unused) {
        return new DirectMethodHandle(type, member, code);
    }

    @Override
    boolean isCrackable() {
        return true;
    }

    @Override
    MemberName internalMemberName() {
        return member;
    }

    @Override
    boolean isInvokeSpecial() {
        return member.getReferenceKind() == REF_invokeSpecial;
    }
}
