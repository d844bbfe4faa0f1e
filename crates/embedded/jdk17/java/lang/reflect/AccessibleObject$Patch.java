package java.lang.reflect;

import jdk.internal.reflect.ReflectionFactory;

public class AccessibleObject$Patch {
    static final ReflectionFactory reflectionFactory = ReflectionFactory.getReflectionFactory();

    private static boolean printStackTraceWhenAccessFails() {
        return false;
    }
}
