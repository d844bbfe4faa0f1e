package jdk.internal.cortado;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.ConstructorAccessor;

/** Makes an object of a class, and runs only a superclass's constructor on it. */
public final class SerialConstructor implements ConstructorAccessor {
    private final Class<?> made;
    private final Constructor<?> inherited;
    /** Made on first use, since a class that is only written has a descriptor too. */
    private Invoker invoker;

    public SerialConstructor(Class<?> made, Constructor<?> inherited) {
        this.made = made;
        this.inherited = inherited;
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        if (java.lang.reflect.Modifier.isAbstract(made.getModifiers())) {
            throw new InstantiationError(made.getName());
        }
        Invoker known = invoker;
        if (known == null) {
            int slot = SharedSecrets.getJavaLangReflectAccess().getConstructorSlot(inherited);
            invoker = known = new Invoker(inherited.getDeclaringClass(), slot, inherited.getParameterTypes(), void.class);
        }
        Object instance = Unsafe.getUnsafe().allocateInstance(made);
        known.call(instance, arguments);
        return instance;
    }
}
