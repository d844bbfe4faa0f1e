package jdk.internal.cortado;

import static java.lang.Class$Patch.of;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Method$Patch;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Proxy$Patch;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.HashMap;
import jdk.internal.misc.Unsafe;

/**
 * The class of a proxy. The compiler makes a template that implements every interface that a proxy may have, with
 * methods that call {@link #dispatch}. A proxy's class is a copy that admits to only its own interfaces.
 */
public final class ProxyClass {
    /** What it throws is never wrapped. */
    public interface TransparentHandler extends InvocationHandler {}

    /** By name and descriptor: the declarations of a method. The handler is given the first. */
    private final HashMap<String, ArrayList<Method>> methods = new HashMap<>();
    /** The first of each, in order. */
    private final ArrayList<Method> declared = new ArrayList<>();

    private ProxyClass(Class<?>[] interfaces) {
        try {
            add(Object.class.getMethod("hashCode"));
            add(Object.class.getMethod("equals", Object.class));
            add(Object.class.getMethod("toString"));
        } catch (NoSuchMethodException e) {
            throw new InternalError(e);
        }
        for (Class<?> listed : interfaces) {
            for (Method method : listed.getMethods()) {
                if (!Modifier.isStatic(method.getModifiers())) {
                    add(method);
                }
            }
        }
        for (Method method : declared) {
            checkResult(method);
        }
    }

    private void add(Method method) {
        Members.Entry entry = Members.entryOf(method);
        String signature = entry.name.concat(entry.descriptor);
        if (!methods.containsKey(signature)) {
            methods.put(signature, new ArrayList<>());
            declared.add(method);
        }
        methods.get(signature).add(method);
    }

    /** Of the methods that differ only in their results, one must return what all the others can. */
    private void checkResult(Method method) {
        ArrayList<Class<?>> results = new ArrayList<>();
        for (Method other : declared) {
            if (other.getName() == method.getName()
                    && java.util.Arrays.equals(other.getParameterTypes(), method.getParameterTypes())) {
                results.add(other.getReturnType());
            }
        }
        for (Class<?> narrowest : results) {
            boolean fitsAll = true;
            for (Class<?> result : results) {
                fitsAll &= result.isAssignableFrom(narrowest);
            }
            if (fitsAll) {
                return;
            }
        }
        throw new IllegalArgumentException(
                "methods with same signature " + method.getName() + " but incompatible return types: " + results);
    }

    public static Class<?> define(String name, int modifiers, Module module, Class<?>[] interfaces) {
        Image image = Intrinsics.image();
        for (Class<?> listed : interfaces) {
            if (!listed.isAssignableFrom(image.proxyTemplate)) {
                throw ImageClasses.notCompiled("proxies of " + listed.getName(), listed.getName(), "");
            }
        }
        ProxyClass description = new ProxyClass(interfaces);
        Class<?> created = Memory.copyClass(image.proxyTemplate, image.proxyTemplateSize);
        Class$Patch data = of(created);
        data.name = name;
        data.modifiers = modifiers;
        data.superclass = Proxy.class;
        data.interfaces = interfaces;
        data.module = module;
        data.classLoader = module.getClassLoader();
        data.classData = description;
        data.flags &= ~(Class$Patch.HIDDEN | Class$Patch.FINALIZABLE);
        data.initState = Initialization.DONE;
        // All copies have one id, so none may count its own id as a subclass's.
        data.lastSubtypeId = data.typeId - 1;
        markInterfaces(created, image.proxyTemplate, false);
        markInterfaces(created, created, true);
        data.parsedMembers = Members.ofProxy(created, description.declared);
        for (Method method : description.declared) {
            if (method.isDefault()) {
                Support.initialize(method.getDeclaringClass());
            }
        }
        Unsafe.getUnsafe().storeFence();
        return created;
    }

    /** Sets or clears, in {@code marked}, the bits of the interfaces of {@code source}. */
    private static void markInterfaces(Class<?> marked, Class<?> source, boolean isSet) {
        Unsafe unsafe = Unsafe.getUnsafe();
        for (Class<?> c = source; c != null; c = c.getSuperclass()) {
            for (Class<?> parent : c.getInterfaces()) {
                int bit = of(parent).interfaceBit;
                byte bits = unsafe.getByte(marked, bit / Byte.SIZE);
                int mask = 1 << bit % Byte.SIZE;
                if (((bits & mask) != 0) != isSet) {
                    unsafe.putByte(marked, bit / Byte.SIZE, (byte) (bits ^ mask));
                    markInterfaces(marked, parent, isSet);
                }
            }
        }
    }

    /** Every method of a proxy. {@code arguments} is null if there are none. */
    static Object dispatch(Proxy proxy, String signature, Object[] arguments) throws Throwable {
        ArrayList<Method> declarations = ((ProxyClass) of(proxy.getClass()).classData).methods.get(signature);
        if (declarations == null) {
            throw new IncompatibleClassChangeError(proxy.getClass().getName() + " does not implement " + signature);
        }
        InvocationHandler handler = Proxy$Patch.handlerOf(proxy);
        try {
            return handler.invoke(proxy, declarations.get(0), arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            for (Method method : declarations) {
                if (!declares(method, checked) && !(handler instanceof TransparentHandler)) {
                    throw new UndeclaredThrowableException(checked);
                }
            }
            throw checked;
        }
    }

    private static boolean declares(Method method, Throwable thrown) {
        for (Class<?> type : method.getExceptionTypes()) {
            if (type.isInstance(thrown)) {
                return true;
            }
        }
        return false;
    }

    /** Runs the interface's own code of a method. */
    public static Object callDefault(Object proxy, Method method, Object[] arguments) throws Throwable {
        try {
            return Method$Patch.invoker(method).invokeSpecial(proxy, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
