import java.lang.reflect.Array;
import java.util.Arrays;

/** System.arraycopy and java.lang.reflect.Array, over every pairing of types, with their messages. */
public class ArrayOperations {
    /** No array of it is named in the source, so its array classes are made at run time. */
    static class Leaf {}

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("ok");
        } catch (NullPointerException e) {
            System.out.println("null");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    static Object[] samples() {
        return new Object[] {
            new int[3], new long[3], new String[] {"a", null, "c"}, new Object[] {"a", 1, "c"},
            new Integer[] {1, 2, 3}, new Comparable<?>[3], new int[3][], "text", null
        };
    }

    static void copies() {
        for (Object source : samples()) {
            for (Object target : samples()) {
                attempt(() -> System.arraycopy(source, 0, target, 0, 3));
                if (target instanceof String[] strings) System.out.println(Arrays.toString(strings));
            }
        }
        int[][] ranges = {
            {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 2}, {0, 2, 2}, {3, 3, 0}, {4, 0, 0}, {1, 0, Integer.MAX_VALUE}
        };
        for (Object array : new Object[] {new int[3], new String[3]}) {
            for (int[] range : ranges) attempt(() -> System.arraycopy(array, range[0], array, range[1], range[2]));
        }
    }

    static void elements() {
        Object[] arrays = {
            new boolean[1], new byte[1], new char[1], new short[1], new int[1], new long[1], new float[1],
            new double[1], new String[1], "text"
        };
        for (Object array : arrays) {
            for (Object value : new Object[] {true, (byte) 65, 'c', (short) 2, 3, 4L, 5f, 6d, "text", null}) {
                attempt(() -> {
                    Array.set(array, 0, value);
                    System.out.println(Array.get(array, 0));
                });
            }
            attempt(() -> System.out.println(Array.getInt(array, 0)));
            attempt(() -> System.out.println(Array.getDouble(array, 0)));
            attempt(() -> System.out.println(Array.getBoolean(array, 0)));
            attempt(() -> Array.get(array, 1));
            attempt(() -> Array.setInt(array, 1, 1));
        }
    }

    static void creation() {
        for (Class<?> element : new Class<?>[] {Leaf.class, Runnable.class, short[][].class, float.class, void.class}) {
            attempt(() -> {
                Object[] array = (Object[]) Array.newInstance(element, 2, 3);
                System.gc();
                Class<?> c = array.getClass();
                System.out.println(c + " " + c.getModifiers() + " " + c.getSuperclass() + " " + array.clone().length);
                System.out.println((array instanceof Object[][]) + " " + Array.getLength(array[1]));
                array[0] = "text";
            });
        }
        attempt(() -> Array.newInstance(int.class, -1));
        attempt(() -> Array.newInstance(int.class, 0, -2));
        attempt(() -> Array.newInstance(int.class, new int[0]));
        attempt(() -> Array.newInstance(int.class, new int[256]));
    }

    public static void main(String[] args) {
        copies();
        elements();
        creation();
    }
}
