package java.io;

import java.lang.invoke.MethodHandle;

/** Records are made by core reflection, so that serialization needs no method handles. */
class ObjectStreamClass$Patch {
    /** Of {@code Class.flags}. */
    private static final int DECLARES_INITIALIZER = 1 << 20;

    private ObjectStreamClass$ExceptionInfo$Patch deserializeEx;

    private native void requireInitialized();

    private static boolean hasStaticInitializer(Class<?> c) {
        return !c.isArray() && (Class$Patch.of(c).flags & DECLARES_INITIALIZER) != 0;
    }

    private static MethodHandle canonicalRecordCtr(Class<?> record) {
        return null;
    }

    /** The lack of that handle is the one complaint that does not count. */
    void checkDeserialize() throws InvalidClassException {
        requireInitialized();
        if (deserializeEx != null && !"record canonical constructor not found".equals(deserializeEx.message)) {
            throw deserializeEx.newInvalidClassException();
        }
    }
}
