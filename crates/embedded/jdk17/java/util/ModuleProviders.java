package java.util;

import jdk.internal.cortado.ImageLoader;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Invoker;

/** The providers of a service that the JDK's modules declare, followed by others. */
final class ModuleProviders implements Iterator<Object> {
    private final ArrayList<Object> declared = new ArrayList<>();
    private final Iterator<?> others;
    private int next;

    ModuleProviders(Class<?> service, ClassLoader loader, Iterator<?> others) {
        this.others = others;
        Class<?>[] pairs = Intrinsics.image().moduleProviders;
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i] == service && (pairs[i + 1].getClassLoader() == null || reachesPlatform(loader))) {
                declared.add(new Declared(pairs[i + 1]));
            }
        }
    }

    private static boolean reachesPlatform(ClassLoader loader) {
        return loader != null && (loader == ImageLoader.platform() || reachesPlatform(loader.getParent()));
    }

    @Override
    public boolean hasNext() {
        return next < declared.size() || others.hasNext();
    }

    @Override
    public Object next() {
        return next < declared.size() ? declared.get(next++) : others.next();
    }

    private record Declared(Class<?> type) implements ServiceLoader.Provider<Object> {
        @Override
        public Object get() {
            return Invoker.instantiate(type.getName());
        }
    }
}
