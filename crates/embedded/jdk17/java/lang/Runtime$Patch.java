package java.lang;

import java.lang.ref.Finalizer$Patch;
import java.lang.ref.PendingReferences;
import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Platform;

class Runtime$Patch {
    public void gc() {
        Memory.collect();
        PendingReferences.awaitProcessed();
    }

    public void runFinalization() {
        Finalizer$Patch.runFinalization();
    }

    void load0(Class<?> caller, String name) {
        throw Platform.noLibrary(name);
    }

    /** What the JDK's own libraries define is in the runtime, or is reported where it is called. */
    void loadLibrary0(Class<?> caller, String name) {
        if (caller == null || (Class$Patch.of(caller).flags & Class$Patch.PROGRAM) != 0) {
            throw Platform.noLibrary(name);
        }
    }
}
