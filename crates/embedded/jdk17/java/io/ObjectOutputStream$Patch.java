package java.io;

import jdk.internal.cortado.Support;

class ObjectOutputStream$Patch {
    private void writeObject0(Object object, boolean unshared) {
        throw Support.unsupported("serialization");
    }
}
