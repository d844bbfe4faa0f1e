import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.*;

/** What a Class says of itself, and finding one by name. */
public class ClassObjects {
    sealed interface Shape permits Circle, Square {}

    record Circle(double radius, List<String> tags) implements Shape {}

    static final class Square implements Shape, Serializable {}

    enum Colour {
        RED,
        GREEN {}
    }

    protected class Inner<T extends Comparable<T>> extends ArrayList<T> {}

    static class Lazy {
        static {
            System.out.println("Lazy is initialized");
        }
    }

    static void describe(Class<?> c) {
        System.out.println(c + " " + c.getSimpleName() + " " + c.getCanonicalName() + " " + c.getTypeName());
        System.out.println("  " + Modifier.toString(c.getModifiers()) + " in '" + c.getPackageName() + "' of "
                + c.getModule().getName() + " " + (c.getClassLoader() == null ? null : c.getClassLoader().getName()));
        System.out.println("  " + c.getSuperclass() + Arrays.toString(c.getInterfaces()) + c.getGenericSuperclass());
        System.out.println("  " + c.getDeclaringClass() + " " + c.getEnclosingClass() + " " + c.getNestHost());
        System.out.println("  " + List.of(c.isAnonymousClass(), c.isLocalClass(), c.isMemberClass(), c.isEnum(),
                c.isRecord(), c.isSealed(), c.isInterface(), c.isArray(), c.isPrimitive()));
        System.out.println("  " + Arrays.toString(c.getEnumConstants()) + Arrays.toString(c.getPermittedSubclasses()));
    }

    static void find(String name) {
        try {
            System.out.println(Class.forName(name));
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Class<?>[] classes = {
            ClassObjects.class, Shape.class, Circle.class, Square.class, Colour.class, Colour.GREEN.getClass(),
            Inner.class, Local.class, new Object() {}.getClass(), int.class, void.class, long[][].class,
            Local[].class, String.class, Map.Entry.class, Object.class, Circle.class.arrayType().arrayType(),
        };
        for (Class<?> c : classes) {
            describe(c);
        }
        for (Class<?> to : classes) {
            StringBuilder row = new StringBuilder();
            for (Class<?> from : classes) {
                row.append(to.isAssignableFrom(from) ? '1' : '.');
            }
            System.out.println(row);
        }
        String[] names = {
            "[[I", "[Ljava.lang.String;", "[V", "[", "int", "a/b", "a.Absent", "[La.Absent;",
            "java.util.BitSet", "java.util.Absent",
        };
        for (String name : names) {
            find(name);
        }
        Class.forName("ClassObjects$Lazy", false, ClassObjects.class.getClassLoader());
        System.out.println("Lazy is found");
        find("ClassObjects$Lazy");
        try {
            Integer.class.cast("text");
        } catch (ClassCastException e) {
            System.out.println(e.getMessage());
        }
        System.out.println(Enum.valueOf(Colour.class, "GREEN") + " " + EnumSet.allOf(Colour.class));
        System.out.println(Inner.class.toGenericString() + " " + String.class.getPackage());
        Runnable lambda = () -> {};
        System.out.println(lambda.getClass().isSynthetic() + " " + lambda.getClass().getCanonicalName());
        System.out.println(java.util.function.Function.identity().getClass().getClassLoader());

        ClassLoader child = new ClassLoader(ClassObjects.class.getClassLoader()) {};
        System.out.println(child.loadClass("ClassObjects") == ClassObjects.class);
        System.out.println(child.getResource("absent") + " " + child.getResourceAsStream("absent"));
        ClassValue<String> values = new ClassValue<>() {
            @Override
            protected String computeValue(Class<?> c) {
                System.out.println("computing " + c);
                return c.getName();
            }
        };
        System.out.println(values.get(Square.class) + values.get(Square.class) + values.get(int[].class));
    }
}
