package java.security;

import jdk.internal.cortado.ImageClasses;

class Provider$Service$Patch {
    /** No key is an instance of a class that was not compiled. */
    private Class<?> getKeyClass(String name) {
        return ImageClasses.find(name);
    }
}
