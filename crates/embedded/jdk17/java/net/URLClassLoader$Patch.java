package java.net;

import jdk.internal.cortado.Support;

class URLClassLoader$Patch {
    private Class<?> defineClass(String name, jdk.internal.loader.Resource resource) {
        throw Support.unsupported("defining a class at run time");
    }
}
