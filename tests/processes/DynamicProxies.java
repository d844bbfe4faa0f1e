import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Proxies of interfaces that are listed in place, taken from an object, and not known at all. */
@DynamicProxies.Mark("here")
public class DynamicProxies {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark { String value(); }

    public interface Wide {
        long mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, int[] array);

        default String greet(String name) { return "hello " + name + mix(true, (byte) 1, 'c', (short) 2, 3, 4, 5, 6, null); }
    }

    public interface Risky extends Closeable { int size() throws IOException; }

    public interface Sized { int size(); }

    public interface Clashing { long size(); }

    interface Hidden { Object secret(); }

    /** Nothing but a proxy implements it, and only a method's signature names it. */
    public interface Found { String where(); }

    static final class Only implements Sized {
        public int size() { return 41; }
    }

    public static void inject(Found found) {
        System.out.println(found.where());
    }

    static Object make(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(DynamicProxies.class.getClassLoader(), interfaces, handler);
    }

    static Object logged(Object target) {
        return make((proxy, method, arguments) -> {
            System.out.println(method.getDeclaringClass().getSimpleName() + "." + method.getName() + Arrays.toString(arguments));
            return method.invoke(target, arguments);
        }, target.getClass().getInterfaces());
    }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName() + (e.getCause() == null ? "" : " of " + e.getCause()));
        }
    }

    @SuppressWarnings({"unchecked", "deprecation"})
    public static void main(String[] args) throws Exception {
        Wide wide = (Wide) make((proxy, method, arguments) -> {
            System.out.println(proxy instanceof Sized);
            return method.isDefault()
                    ? InvocationHandler.invokeDefault(proxy, method, arguments)
                    : (Object) (long) Arrays.toString(arguments).length();
        }, Wide.class);
        System.out.println(wide.greet("you"));

        InvocationHandler throwing = (proxy, method, arguments) -> { throw new IOException(method.getName()); };
        Object risky = make(throwing, Risky.class);
        Object both = make(throwing, Risky.class, Sized.class);
        for (Object object : List.of(wide, risky, both, new Only())) {
            System.out.println(List.of(object instanceof Wide, object instanceof Closeable, object instanceof Sized,
                    object instanceof Serializable, risky.getClass().isInstance(object), Proxy.isProxyClass(object.getClass())));
            show(() -> ((Sized) object).size());
        }
        show(() -> ((Risky) risky).size());
        show(() -> ((Risky) both).size());
        show(() -> Arrays.toString(both.getClass().getInterfaces()) + both.getClass().getSuperclass());
        show(() -> make(throwing, Risky.class).getClass() == risky.getClass());
        show(() -> make(throwing, Sized.class, Risky.class).getClass() == both.getClass());
        show(() -> Proxy.getInvocationHandler(both) == throwing);
        show(() -> make(throwing, Sized.class, Clashing.class));
        show(() -> make(throwing, Sized.class, Sized.class));
        show(() -> make(throwing, Only.class));
        show(() -> Proxy.newProxyInstance(null, new Class<?>[] {Sized.class}, throwing));
        show(() -> ((Sized) make((proxy, method, arguments) -> null, Sized.class)).size());
        show(() -> ((Sized) make((proxy, method, arguments) -> (short) 1, Sized.class)).size());
        show(() -> make(throwing, Hidden.class).getClass().getName().replaceAll("\\d", ""));
        show(() -> both.getClass().getName().replaceAll("\\d", "") + both.getClass().getModifiers());

        Class<?> made = Proxy.getProxyClass(DynamicProxies.class.getClassLoader(), Sized.class);
        InvocationHandler seven = (proxy, method, arguments) -> 7;
        Object constructed = made.getConstructor(InvocationHandler.class).newInstance(seven);
        show(() -> made.getMethod("size").invoke(constructed) + " " + constructed.hashCode());
        show(() -> java.lang.reflect.Array.newInstance(made, 1) instanceof Sized[]);

        System.out.println(((Sized) logged(new Only())).size());
        List<String> list = (List<String>) logged(new ArrayList<String>());
        list.add("first");
        System.out.println(list.get(0) + list);

        for (var method : DynamicProxies.class.getMethods()) {
            if (method.getName().equals("inject")) {
                method.invoke(null, make((proxy, called, arguments) -> called.getName(), method.getParameterTypes()));
            }
        }
        Mark mark = DynamicProxies.class.getAnnotation(Mark.class);
        System.out.println(mark + " " + Proxy.isProxyClass(mark.getClass()));
    }
}
