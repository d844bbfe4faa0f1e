package java.lang.invoke;

import jdk.internal.misc.Unsafe;

/** The properties that tune generated code are not read. */
class MethodHandleStatics$Patch {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final boolean DEBUG_METHOD_HANDLE_NAMES = false;
}
