package java.lang.reflect;

import jdk.internal.cortado.ProxyClass;
import jdk.internal.loader.ClassLoaderValue;

public class Proxy$Patch {
    private static final Class<?>[] constructorParams = {InvocationHandler.class};
    private static final ClassLoaderValue<Constructor<?>> proxyCache = new ClassLoaderValue<>();

    private static native Class<?> findProxyInterfaceOrElseThrow(Class<?> proxyClass, Method method);

    public static InvocationHandler handlerOf(Proxy proxy) {
        return proxy.h;
    }

    public static boolean isProxyClass(Class<?> c) {
        return Class$Patch.of(c).classData instanceof ProxyClass;
    }

    static Object invokeDefault(Object proxy, Method method, Object[] arguments, Class<?> caller) throws Throwable {
        if (!isProxyClass(proxy.getClass())) {
            throw new IllegalArgumentException("'proxy' is not a proxy instance");
        }
        if (!method.isDefault()) {
            throw new IllegalArgumentException("\"" + method + "\" is not a default method");
        }
        if (caller != null) {
            method.checkAccess(caller, method.getDeclaringClass(), proxy.getClass(), method.getModifiers());
        }
        findProxyInterfaceOrElseThrow(proxy.getClass(), method);
        return ProxyClass.callDefault(proxy, method, arguments);
    }
}
