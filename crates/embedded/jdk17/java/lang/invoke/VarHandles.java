package java.lang.invoke;

import java.lang.constant.ClassDesc;
import java.lang.invoke.InterpretedVarHandle.Demand;
import java.lang.invoke.InterpretedVarHandle.Locator;
import java.lang.invoke.VarHandle.VarHandleDesc;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Objects;
import java.util.Optional;
import jdk.internal.access.JavaNioAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.Members;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Support;
import jdk.internal.misc.Unsafe;

/** The kinds of variables that a VarHandle can denote. */
final class VarHandles {
    private VarHandles() {}

    static VarHandle makeFieldHandle(MemberName field, Class<?> named, Class<?> type, boolean writesFinal) {
        if (field.isStatic()) {
            Support.initialize(field.getDeclaringClass());
        }
        return new InterpretedVarHandle(new OfField(field, named, writesFinal || !field.isFinal()), false);
    }

    static VarHandle makeArrayElementHandle(Class<?> arrayType) {
        return new InterpretedVarHandle(new OfElement(arrayType), false);
    }

    static VarHandle byteArrayViewHandle(Class<?> arrayType, boolean isBigEndian) {
        return new InterpretedVarHandle(new OfBytes(arrayType, isBigEndian), false);
    }

    static VarHandle makeByteBufferViewHandle(Class<?> arrayType, boolean isBigEndian) {
        return new InterpretedVarHandle(new OfBuffer(arrayType, isBigEndian), false);
    }

    private static Class<?> elementOf(Class<?> arrayType) {
        if (!arrayType.isArray()) {
            throw new IllegalArgumentException("not an array: " + arrayType);
        }
        return arrayType.getComponentType();
    }

    private static int checkArrayIndex(int index, int length) {
        if (index < 0 || index >= length) {
            Support.throwIndex(index, length);
        }
        return index;
    }

    private static final class OfField extends Locator {
        private final MemberName field;
        private final long offset;
        private final boolean isWritable;

        OfField(MemberName field, Class<?> named, boolean isWritable) {
            super(new Variable(field.getFieldType()), field.isStatic() ? new Class<?>[0] : new Class<?>[] {named});
            this.field = field;
            this.offset = Members.fieldLocation(field.getDeclaringClass(), field.getName());
            this.isWritable = isWritable;
        }

        @Override
        Object base(Object[] arguments) {
            return coordinates.length == 0 ? null : Objects.requireNonNull(arguments[0]);
        }

        @Override
        long offset(Object[] arguments, Demand demand, boolean isPlain) {
            return offset;
        }

        @Override
        boolean supports(Demand demand) {
            return demand == Demand.READ || isWritable && super.supports(demand);
        }

        @Override
        Optional<VarHandleDesc> describe() {
            Optional<ClassDesc> type = variable.type.describeConstable();
            Class<?> named = field.isStatic() ? field.getDeclaringClass() : coordinates[0];
            return named.describeConstable().filter(owner -> type.isPresent()).map(owner -> field.isStatic()
                    ? VarHandleDesc.ofStaticField(owner, field.getName(), type.get())
                    : VarHandleDesc.ofField(owner, field.getName(), type.get()));
        }
    }

    private static final class OfElement extends Locator {
        private final int scale;

        OfElement(Class<?> arrayType) {
            super(new Variable(elementOf(arrayType)), arrayType, int.class);
            scale = Unsafe.getUnsafe().arrayIndexScale(arrayType);
        }

        @Override
        Object base(Object[] arguments) {
            return arguments[0];
        }

        @Override
        long offset(Object[] arguments, Demand demand, boolean isPlain) {
            Object array = Objects.requireNonNull(arguments[0]);
            long index = checkArrayIndex((int) arguments[1], Memory.length(array));
            Object stored = arguments[arguments.length - 1];
            if (demand != Demand.READ && variable.size == 0 && stored != null) {
                Support.checkStore((Object[]) array, stored);
            }
            return Unsafe.ARRAY_BYTE_BASE_OFFSET + index * scale;
        }

        @Override
        Optional<VarHandleDesc> describe() {
            return coordinates[0].describeConstable().map(VarHandleDesc::ofArray);
        }
    }

    /** Bytes that are seen as a wider primitive. */
    private abstract static class OfView extends Locator {
        OfView(Class<?> container, Class<?> arrayType, boolean isBigEndian) {
            super(new Variable(elementOf(arrayType), isBigEndian), container, int.class);
            if (variable.size < 2) {
                throw new UnsupportedOperationException();
            }
        }

        @Override
        final boolean supports(Demand demand) {
            return switch (demand) {
                case READ, WRITE -> true;
                case SWAP -> variable.size >= Integer.BYTES;
                case ADD, BITWISE -> variable.type == int.class || variable.type == long.class;
            };
        }

        final long aligned(long start, int index, boolean isPlain) {
            if (!isPlain && (start + index) % variable.size != 0) {
                throw new IllegalStateException("Misaligned access at index: " + index);
            }
            return start + index;
        }
    }

    private static final class OfBytes extends OfView {
        OfBytes(Class<?> arrayType, boolean isBigEndian) {
            super(byte[].class, arrayType, isBigEndian);
        }

        @Override
        Object base(Object[] arguments) {
            return arguments[0];
        }

        @Override
        long offset(Object[] arguments, Demand demand, boolean isPlain) {
            int index = checkArrayIndex((int) arguments[1], ((byte[]) arguments[0]).length - (variable.size - 1));
            return aligned(Unsafe.ARRAY_BYTE_BASE_OFFSET, index, isPlain);
        }
    }

    private static final class OfBuffer extends OfView {
        private final JavaNioAccess buffers = SharedSecrets.getJavaNioAccess();

        OfBuffer(Class<?> arrayType, boolean isBigEndian) {
            super(ByteBuffer.class, arrayType, isBigEndian);
        }

        @Override
        Object base(Object[] arguments) {
            return buffers.getBufferBase((ByteBuffer) arguments[0]);
        }

        @Override
        long offset(Object[] arguments, Demand demand, boolean isPlain) {
            ByteBuffer buffer = (ByteBuffer) arguments[0];
            if (buffer.isReadOnly() && demand != Demand.READ) {
                throw new ReadOnlyBufferException();
            }
            int index = Objects.checkIndex((int) arguments[1], buffer.limit() - (variable.size - 1));
            return aligned(buffers.getBufferAddress(buffer), index, isPlain);
        }
    }
}
