import java.io.DataInputStream;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import sun.misc.Unsafe;

/** Generic types, annotations of types and components, nests, class files as resources, and Unsafe. */
public class Descriptions {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    @interface Kind { int value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    @interface Part { String value() default "part"; }

    /** Only a signature names it. */
    interface Unused {}

    sealed interface Shape permits Pair {}

    record Pair<@Kind(1) T extends @Kind(2) Number>(@Part T first, List<@Kind(3) ? super Unused> rest) implements @Kind(4) Shape {
        // The parameters of a compact constructor have their names in the class file.
        Pair {}
    }

    static class Cell {
        static long shared = 3;
        int value = 7;
        Map<@Kind(5) String, BitSet @Kind(6) []> table;

        <E extends Exception> @Kind(7) Set<? extends E> method(@Kind(8) Cell this, @Kind(9) int count) throws @Kind(10) E {
            return null;
        }
    }

    static void unsafe() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        Cell cell = (Cell) unsafe.allocateInstance(Cell.class);
        long offset = unsafe.objectFieldOffset(Cell.class.getDeclaredField("value"));
        System.out.println(unsafe.compareAndSwapInt(cell, offset, 0, 9) + " " + unsafe.getAndAddInt(cell, offset, 1) + " " + cell.value);
        Field shared = Cell.class.getDeclaredField("shared");
        unsafe.putLong(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared), 11);
        long memory = unsafe.reallocateMemory(unsafe.allocateMemory(8), 16);
        unsafe.setMemory(memory, 16, (byte) 1);
        unsafe.putShort(memory + 2, (short) -2);
        byte[] copy = new byte[5];
        unsafe.copyMemory(null, memory, copy, Unsafe.ARRAY_BYTE_BASE_OFFSET, 5);
        unsafe.freeMemory(memory);
        unsafe.invokeCleaner(java.nio.ByteBuffer.allocateDirect(8));
        System.out.println(Cell.shared + Arrays.toString(copy) + unsafe.arrayIndexScale(long[].class));
    }

    public static void main(String[] args) throws Exception {
        for (RecordComponent component : Pair.class.getRecordComponents()) {
            System.out.println(component.getGenericType() + " " + component.getAnnotatedType() + Arrays.toString(component.getAnnotations()));
        }
        TypeVariable<?> variable = Pair.class.getTypeParameters()[0];
        System.out.println(Arrays.toString(variable.getAnnotations()) + Arrays.toString(variable.getAnnotatedBounds()));
        System.out.println(Arrays.toString(Pair.class.getAnnotatedInterfaces()) + Arrays.toString(Shape.class.getPermittedSubclasses()));
        System.out.println(Arrays.toString(Pair.class.getDeclaredConstructors()[0].getParameters()));
        System.out.println(Cell.class.getDeclaredField("table").getAnnotatedType());
        Method method = Cell.class.getDeclaredMethod("method", int.class);
        System.out.println(method.toGenericString() + Arrays.toString(method.getParameters()));
        System.out.println(List.of(method.getAnnotatedReturnType(), method.getAnnotatedReceiverType(),
                method.getAnnotatedParameterTypes()[0], method.getAnnotatedExceptionTypes()[0]));
        System.out.println(Arrays.stream(Cell.class.getNestMembers()).map(Class::getName).sorted().toList());
        try (DataInputStream in = new DataInputStream(Cell.class.getResourceAsStream("Descriptions$Shape.class"))) {
            System.out.println(Integer.toHexString(in.readInt()) + " " + in.readAllBytes().length);
        }
        unsafe();
    }
}
