package java.lang.invoke;

import java.nio.ByteOrder;
import java.util.Objects;
import jdk.internal.cortado.Support;

/** Uses of a static VarHandle are compiled to plain accesses, so making one only has to succeed. */
class MethodHandles$Patch {
    static {
        int none = 0;
    }

    public static MethodHandles.Lookup privateLookupIn(Class<?> target, MethodHandles.Lookup caller) {
        Objects.requireNonNull(caller);
        return new MethodHandles.Lookup(Objects.requireNonNull(target));
    }

    public static VarHandle arrayElementVarHandle(Class<?> arrayClass) {
        return new InertVarHandle();
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> viewClass, ByteOrder order) {
        return new InertVarHandle();
    }

    public static VarHandle byteBufferViewVarHandle(Class<?> viewClass, ByteOrder order) {
        throw Support.unsupported("a VarHandle that views a ByteBuffer");
    }

    public static MethodHandle constant(Class<?> type, Object value) {
        throw Support.unsupported("method handles");
    }

    public static MethodHandle identity(Class<?> type) {
        throw Support.unsupported("method handles");
    }

    public static MethodHandle zero(Class<?> type) {
        throw Support.unsupported("method handles");
    }

    public static MethodHandle empty(MethodType type) {
        throw Support.unsupported("method handles");
    }

    public static MethodHandle arrayElementGetter(Class<?> arrayClass) {
        throw Support.unsupported("method handles");
    }

    public static MethodHandle arrayElementSetter(Class<?> arrayClass) {
        throw Support.unsupported("method handles");
    }
}
