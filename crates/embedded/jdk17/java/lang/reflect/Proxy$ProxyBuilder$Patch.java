package java.lang.reflect;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import jdk.internal.access.JavaLangAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.cortado.ProxyClass;
import jdk.internal.loader.ClassLoaderValue;

/** The JDK still checks the interfaces and chooses the module. */
final class Proxy$ProxyBuilder$Patch {
    private static final JavaLangAccess JLA = SharedSecrets.getJavaLangAccess();
    private static final AtomicLong nextUniqueNumber = new AtomicLong();
    private static final ClassLoaderValue<Module> dynProxyModules = new ClassLoaderValue<>();
    private static final AtomicInteger counter = new AtomicInteger();

    private static Class<?> defineProxyClass(Module module, List<Class<?>> interfaces) {
        String packageName = module.getName();
        int modifiers = Modifier.PUBLIC | Modifier.FINAL;
        for (Class<?> listed : interfaces) {
            if (!Modifier.isPublic(listed.getModifiers())) {
                packageName = listed.getPackageName();
                modifiers = Modifier.FINAL;
                break;
            }
            if (!listed.getModule().isExported(listed.getPackageName())) {
                packageName = "com.sun.proxy." + module.getName();
            }
        }
        String name = (packageName.isEmpty() ? "$Proxy" : packageName + ".$Proxy") + nextUniqueNumber.getAndIncrement();
        return ProxyClass.define(name, modifiers, module, interfaces.toArray(new Class<?>[0]));
    }

    private static Module getDynamicModule(ClassLoader loader) {
        return dynProxyModules.computeIfAbsent(
                loader, (owner, key) -> Module$Patch.create("jdk.proxy" + counter.incrementAndGet(), owner));
    }

    private static void ensureAccess(Module module, Class<?> c) {}
}
