package java.io;

import jdk.internal.cortado.Support;

class ObjectOutputStream$Patch {
    private void writeObject0(Object object, boolean unshared) {
        throw refusal();
    }

    /** It is virtual, so that the build lists it only for programs that make such a stream. */
    Error refusal() {
        return Support.unsupported("serialization");
    }
}
