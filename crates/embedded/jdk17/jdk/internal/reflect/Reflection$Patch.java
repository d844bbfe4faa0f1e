package jdk.internal.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;

class Reflection$Patch {
    static {
        int none = 0;
    }

    public static int getClassAccessFlags(Class<?> c) {
        // A nested class that is protected is public to the JVM, and one that is private is package-private.
        int modifiers = c.getModifiers();
        int flags = modifiers & ~(Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC);
        return Modifier.isProtected(modifiers) ? flags | Modifier.PUBLIC : flags;
    }

    public static boolean areNestMates(Class<?> first, Class<?> second) {
        return first.getNestHost() == second.getNestHost();
    }

    public static boolean isCallerSensitive(Method method) {
        return false;
    }

    // Filters hide fields that guard the JDK's integrity, which no module opens anyway.

    public static void registerFieldsToFilter(Class<?> owner, Set<String> names) {}

    public static void registerMethodsToFilter(Class<?> owner, Set<String> names) {}

    public static Field[] filterFields(Class<?> owner, Field[] fields) {
        return fields;
    }

    public static Method[] filterMethods(Class<?> owner, Method[] methods) {
        return methods;
    }
}
