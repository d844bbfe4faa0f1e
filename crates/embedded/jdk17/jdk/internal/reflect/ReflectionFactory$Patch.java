package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import jdk.internal.cortado.Support;

class ReflectionFactory$Patch {
    private static void checkInitted() {}

    private Constructor<?> generateConstructor(Class<?> c, Constructor<?> constructorToCall) {
        throw Support.unsupported("serialization");
    }
}
