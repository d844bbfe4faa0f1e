package jdk.internal.cortado;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import jdk.internal.reflect.ConstantPool;

/** One class's attributes of annotations and parameters, and the constants that they use, for the JDK's own parser. */
public final class Annotations extends ConstantPool {
    public static final int CLASS_SLOT = 0xffff;
    public static final int DECLARED = 0;
    public static final int DEFAULT = 1;
    public static final int OF_PARAMETERS = 2;
    public static final int OF_TYPES = 3;
    public static final int PARAMETER_NAMES = 4;
    // These have the slot of the component's field.
    public static final int OF_COMPONENT = 5;
    public static final int OF_COMPONENT_TYPES = 6;

    /** By slot and kind. */
    private final HashMap<Integer, byte[]> attributes = new HashMap<>();
    private final HashMap<Integer, Object> constants = new HashMap<>();

    private Annotations() {}

    public static Annotations of(Class<?> owner) {
        Class$Patch data = Class$Patch.of(owner);
        if (owner.isArray() || data.annotations == null) {
            return new Annotations();
        }
        Annotations parsed = data.parsedAnnotations;
        if (parsed == null) {
            parsed = new Annotations();
            try {
                parsed.read(new DataInputStream(new ByteArrayInputStream(data.annotations)));
            } catch (IOException e) {
                throw new InternalError(e);
            }
            data.parsedAnnotations = parsed;
        }
        return parsed;
    }

    private void read(DataInputStream in) throws IOException {
        for (int count = in.readInt(); count > 0; count--) {
            int key = key(in.readUnsignedShort(), in.readUnsignedByte());
            byte[] body = new byte[in.readInt()];
            in.readFully(body);
            attributes.put(key, body);
        }
        while (in.available() > 0) {
            int index = in.readUnsignedShort();
            // JVMS 4.4.
            switch (in.readUnsignedByte()) {
                case 1 -> constants.put(index, in.readUTF());
                case 3 -> constants.put(index, in.readInt());
                case 4 -> constants.put(index, in.readFloat());
                case 5 -> constants.put(index, in.readLong());
                case 6 -> constants.put(index, in.readDouble());
                default -> throw new java.lang.annotation.AnnotationFormatError("Wrong type at constant pool index");
            }
        }
    }

    private static int key(int slot, int kind) {
        return slot << 8 | kind;
    }

    /** The body of an attribute, or null. */
    public byte[] attribute(int slot, int kind) {
        return attributes.get(key(slot, kind));
    }

    private <T> T constant(int index, Class<T> type) {
        Object constant = constants.get(index);
        if (!type.isInstance(constant)) {
            throw new IllegalArgumentException("Wrong type at constant pool index");
        }
        return type.cast(constant);
    }

    @Override
    public String getUTF8At(int index) {
        return constant(index, String.class);
    }

    @Override
    public int getIntAt(int index) {
        return constant(index, Integer.class);
    }

    @Override
    public float getFloatAt(int index) {
        return constant(index, Float.class);
    }

    @Override
    public long getLongAt(int index) {
        return constant(index, Long.class);
    }

    @Override
    public double getDoubleAt(int index) {
        return constant(index, Double.class);
    }
}
