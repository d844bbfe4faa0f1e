package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import jdk.internal.access.JavaLangReflectAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.SerialConstructor;

class ReflectionFactory$Patch {
    private static void checkInitted() {}

    /** The result is no copy, so that it shares its accessor with no other. */
    private Constructor<?> generateConstructor(Class<?> c, Constructor<?> inherited) {
        JavaLangReflectAccess access = SharedSecrets.getJavaLangReflectAccess();
        Constructor<?> generated = access.newConstructor(inherited.getDeclaringClass(), inherited.getParameterTypes(),
                inherited.getExceptionTypes(), inherited.getModifiers(), access.getConstructorSlot(inherited),
                access.getConstructorSignature(inherited), null, null);
        access.setConstructorAccessor(generated, new SerialConstructor(c, inherited));
        generated.setAccessible(true);
        return generated;
    }
}
