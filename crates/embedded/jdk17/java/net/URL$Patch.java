package java.net;

import jdk.internal.cortado.Handlers;

final class URL$Patch {
    private static volatile URLStreamHandlerFactory factory;
    static java.util.Hashtable<String, URLStreamHandler> handlers;

    private static native URLStreamHandler lookupViaProviders(String protocol);

    static native boolean isOverrideable(String protocol);

    /** The built-in protocols come before providers, so that using one loads no service. */
    static URLStreamHandler getURLStreamHandler(String protocol) {
        URLStreamHandler handler = handlers.get(protocol);
        if (handler != null) {
            return handler;
        }
        URLStreamHandlerFactory custom = factory;
        if (custom != null && isOverrideable(protocol)) {
            handler = custom.createURLStreamHandler(protocol);
        }
        if (handler == null) {
            handler = Handlers.of(protocol);
        }
        if (handler == null) {
            handler = lookupViaProviders(protocol);
        }
        URLStreamHandler earlier = handler == null ? null : handlers.putIfAbsent(protocol, handler);
        return earlier == null ? handler : earlier;
    }
}
