package java.io;

import jdk.internal.cortado.Support;

class ObjectInputStream$Patch {
    private Object readObject0(Class<?> type, boolean unshared) {
        throw Support.unsupported("serialization");
    }
}
