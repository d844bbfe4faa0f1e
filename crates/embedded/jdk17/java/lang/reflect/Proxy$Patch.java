package java.lang.reflect;

import java.util.Objects;
import jdk.internal.cortado.Support;

/** A proxy's class is defined at run time. */
class Proxy$Patch {
    static {
        int none = 0;
    }

    public static Class<?> getProxyClass(ClassLoader loader, Class<?>... interfaces) {
        throw Support.unsupported("java.lang.reflect.Proxy");
    }

    public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        throw Support.unsupported("java.lang.reflect.Proxy");
    }

    public static boolean isProxyClass(Class<?> c) {
        Objects.requireNonNull(c);
        return false;
    }
}
