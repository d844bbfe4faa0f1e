package java.io;

import jdk.internal.cortado.Support;

class ObjectInputStream$Patch {
    private Object readObject0(Class<?> type, boolean unshared) {
        throw refusal();
    }

    /** It is virtual, so that the build lists it only for programs that make such a stream. */
    Error refusal() {
        return Support.unsupported("serialization");
    }

    /** Filters judge only what is deserialized, and they log. */
    private void filterCheck(Class<?> type, int arrayLength) {}
}
