package jdk.internal.cortado;

import static java.lang.Class$Patch.of;

import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;

/** Makes the array classes that the compiler did not. */
final class ArrayClasses {
    private static final int MAX_DIMENSIONS = 255;

    private ArrayClasses() {}

    static synchronized Class<?> create(Class<?> component) {
        if (of(component).arrayClass != null) {
            return of(component).arrayClass;
        }
        String name = "[".concat(descriptor(component));
        if (component == void.class || name.lastIndexOf('[') >= MAX_DIMENSIONS) {
            throw new IllegalArgumentException();
        }
        Class<?> created = Memory.newArrayClass();
        Class$Patch array = of(created);
        array.name = name;
        array.superclass = Object.class;
        array.componentType = component;
        array.moduleName = of(component).moduleName;
        int access = component.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE);
        array.modifiers = access | Modifier.ABSTRACT | Modifier.FINAL;
        if (component.isPrimitive()) {
            array.flags &= ~Class$Patch.HOLDS_REFERENCES;
            array.instanceSize = switch (name.charAt(1)) {
                case 'Z', 'B' -> 0;
                case 'C', 'S' -> 1;
                case 'I', 'F' -> 2;
                default -> 3;
            };
        }
        // Readers take no lock.
        Unsafe.getUnsafe().storeFence();
        return of(component).arrayClass = created;
    }

    private static String descriptor(Class<?> c) {
        String name = c.getName();
        if (!c.isPrimitive()) {
            return c.isArray() ? name : "L".concat(name).concat(";");
        }
        return c == long.class ? "J" : c == boolean.class ? "Z" : String.valueOf((char) (name.charAt(0) - 'a' + 'A'));
    }
}
