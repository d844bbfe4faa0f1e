package java.io;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;

class ObjectInputStream$Patch {
    /** The stream may have superclasses, from before the class was a record. Their fields are skipped. */
    private Object readRecord(ObjectStreamClass desc) throws IOException {
        ObjectStreamClass.ClassDataSlot[] slots = desc.getClassDataLayout();
        for (int i = 0; i < slots.length - 1; i++) {
            if (slots[i].hasData) {
                new ObjectInputStream$FieldValues$Patch(this, slots[i].desc, true);
            }
        }
        Object fields = new ObjectInputStream$FieldValues$Patch(this, desc, true);
        RecordComponent[] components = desc.forClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        Object[] values = new Object[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                values[i] = valueOf((ObjectInputStream.GetField) fields, components[i].getName(), types[i]);
            }
            Constructor<?> canonical = desc.forClass().getDeclaredConstructor(types);
            canonical.setAccessible(true);
            return canonical.newInstance(values);
        } catch (ReflectiveOperationException | ClassCastException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            if (cause instanceof Error error) {
                throw error;
            }
            throw (InvalidObjectException) new InvalidObjectException(cause.getMessage()).initCause(cause);
        }
    }

    /** A component that the stream lacks is zero. */
    private static Object valueOf(ObjectInputStream.GetField fields, String name, Class<?> type) throws IOException {
        return switch (type.isPrimitive() ? type.getName() : "") {
            case "boolean" -> fields.get(name, false);
            case "byte" -> fields.get(name, (byte) 0);
            case "char" -> fields.get(name, (char) 0);
            case "short" -> fields.get(name, (short) 0);
            case "int" -> fields.get(name, 0);
            case "long" -> fields.get(name, 0L);
            case "float" -> fields.get(name, 0f);
            case "double" -> fields.get(name, 0d);
            default -> type.cast(fields.get(name, null));
        };
    }
}
