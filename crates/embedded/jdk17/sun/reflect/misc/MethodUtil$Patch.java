package sun.reflect.misc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** The JDK calls through a class that it defines at run time, only to shed its privileges. */
public final class MethodUtil$Patch {
    static {
        int none = 0;
    }

    public static Object invoke(Method method, Object receiver, Object[] arguments)
            throws InvocationTargetException, IllegalAccessException {
        return method.invoke(receiver, arguments);
    }
}
