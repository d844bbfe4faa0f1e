package java.io;

import jdk.internal.cortado.Support;

class ObjectStreamClass$Patch {
    static ObjectStreamClass lookup(Class<?> c, boolean all) {
        throw Support.unsupported("serialization");
    }
}
