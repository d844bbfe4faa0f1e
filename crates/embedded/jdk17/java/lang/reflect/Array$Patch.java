package java.lang.reflect;

import java.util.Objects;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Support;

/** Each typed method handles its own type of array, and leaves narrower or wider ones to the next (JLS 5.1.2). */
final class Array$Patch {
    private static Object newArray(Class<?> component, int length) {
        Objects.requireNonNull(component);
        if (length < 0) {
            Support.throwNegativeSize(length);
        }
        return Memory.allocate(Support.arrayClassOf(component), length);
    }

    private static Object multiNewArray(Class<?> component, int[] lengths) {
        Class<?> type = Objects.requireNonNull(component);
        if (lengths.length == 0) {
            throw new IllegalArgumentException();
        }
        for (int i = 0; i < lengths.length; i++) {
            type = Support.arrayClassOf(type);
        }
        return Support.newMultiArray(type, lengths.clone());
    }

    public static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return Memory.length(array);
    }

    private static int checked(Object array, int index) {
        int length = getLength(array);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return index;
    }

    private static IllegalArgumentException mismatch(Object array, int index) {
        if (array instanceof Object[]) {
            return new IllegalArgumentException("Argument is not an array of primitive type");
        }
        checked(array, index);
        return new IllegalArgumentException("argument type mismatch");
    }

    public static Object get(Object array, int index) {
        checked(array, index);
        if (array instanceof Object[] elements) {
            return elements[index];
        }
        if (array instanceof boolean[] elements) {
            return elements[index];
        }
        if (array instanceof byte[] elements) {
            return elements[index];
        }
        if (array instanceof char[] elements) {
            return elements[index];
        }
        if (array instanceof short[] elements) {
            return elements[index];
        }
        if (array instanceof int[] elements) {
            return elements[index];
        }
        if (array instanceof long[] elements) {
            return elements[index];
        }
        if (array instanceof float[] elements) {
            return elements[index];
        }
        return ((double[]) array)[index];
    }

    public static boolean getBoolean(Object array, int index) {
        if (array instanceof boolean[] elements) {
            return elements[checked(array, index)];
        }
        throw mismatch(array, index);
    }

    public static byte getByte(Object array, int index) {
        if (array instanceof byte[] elements) {
            return elements[checked(array, index)];
        }
        throw mismatch(array, index);
    }

    public static char getChar(Object array, int index) {
        if (array instanceof char[] elements) {
            return elements[checked(array, index)];
        }
        throw mismatch(array, index);
    }

    public static short getShort(Object array, int index) {
        if (array instanceof short[] elements) {
            return elements[checked(array, index)];
        }
        return getByte(array, index);
    }

    public static int getInt(Object array, int index) {
        if (array instanceof int[] elements) {
            return elements[checked(array, index)];
        }
        return array instanceof char[] ? getChar(array, index) : getShort(array, index);
    }

    public static long getLong(Object array, int index) {
        if (array instanceof long[] elements) {
            return elements[checked(array, index)];
        }
        return getInt(array, index);
    }

    public static float getFloat(Object array, int index) {
        if (array instanceof float[] elements) {
            return elements[checked(array, index)];
        }
        return getLong(array, index);
    }

    public static double getDouble(Object array, int index) {
        if (array instanceof double[] elements) {
            return elements[checked(array, index)];
        }
        return array instanceof float[] ? getFloat(array, index) : (double) getLong(array, index);
    }

    public static void set(Object array, int index, Object value) {
        if (array instanceof Object[] elements) {
            checked(array, index);
            if (value != null && !array.getClass().getComponentType().isInstance(value)) {
                throw new IllegalArgumentException("array element type mismatch");
            }
            elements[index] = value;
        } else if (value instanceof Boolean boxed) {
            setBoolean(array, index, boxed);
        } else if (value instanceof Byte boxed) {
            setByte(array, index, boxed);
        } else if (value instanceof Character boxed) {
            setChar(array, index, boxed);
        } else if (value instanceof Short boxed) {
            setShort(array, index, boxed);
        } else if (value instanceof Integer boxed) {
            setInt(array, index, boxed);
        } else if (value instanceof Long boxed) {
            setLong(array, index, boxed);
        } else if (value instanceof Float boxed) {
            setFloat(array, index, boxed);
        } else if (value instanceof Double boxed) {
            setDouble(array, index, boxed);
        } else if (value == null) {
            getLength(array);
            throw new IllegalArgumentException();
        } else {
            throw mismatch(array, index);
        }
    }

    public static void setBoolean(Object array, int index, boolean value) {
        if (array instanceof boolean[] elements) {
            elements[checked(array, index)] = value;
        } else {
            throw mismatch(array, index);
        }
    }

    public static void setByte(Object array, int index, byte value) {
        if (array instanceof byte[] elements) {
            elements[checked(array, index)] = value;
        } else {
            setShort(array, index, value);
        }
    }

    public static void setChar(Object array, int index, char value) {
        if (array instanceof char[] elements) {
            elements[checked(array, index)] = value;
        } else {
            setInt(array, index, value);
        }
    }

    public static void setShort(Object array, int index, short value) {
        if (array instanceof short[] elements) {
            elements[checked(array, index)] = value;
        } else {
            setInt(array, index, value);
        }
    }

    public static void setInt(Object array, int index, int value) {
        if (array instanceof int[] elements) {
            elements[checked(array, index)] = value;
        } else {
            setLong(array, index, value);
        }
    }

    public static void setLong(Object array, int index, long value) {
        if (array instanceof long[] elements) {
            elements[checked(array, index)] = value;
        } else if (array instanceof float[]) {
            setFloat(array, index, value);
        } else {
            setDouble(array, index, value);
        }
    }

    public static void setFloat(Object array, int index, float value) {
        if (array instanceof float[] elements) {
            elements[checked(array, index)] = value;
        } else {
            setDouble(array, index, value);
        }
    }

    public static void setDouble(Object array, int index, double value) {
        if (array instanceof double[] elements) {
            elements[checked(array, index)] = value;
        } else {
            throw mismatch(array, index);
        }
    }
}
