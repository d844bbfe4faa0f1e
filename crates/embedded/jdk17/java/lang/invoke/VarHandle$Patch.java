package java.lang.invoke;

import jdk.internal.misc.Unsafe;

abstract class VarHandle$Patch {
    static {
        int none = 0;
    }

    public static void fullFence() {
        Unsafe.getUnsafe().fullFence();
    }

    public static void acquireFence() {
        Unsafe.getUnsafe().loadFence();
    }

    public static void releaseFence() {
        Unsafe.getUnsafe().storeFence();
    }

    public static void loadLoadFence() {
        Unsafe.getUnsafe().loadFence();
    }

    public static void storeStoreFence() {
        Unsafe.getUnsafe().storeFence();
    }

    public final boolean isAccessModeSupported(VarHandle.AccessMode mode) {
        return ((InterpretedVarHandle) (Object) this).supports(mode);
    }

    /** Without a formatter. */
    @Override
    public final String toString() {
        VarHandle self = (VarHandle) (Object) this;
        return "VarHandle[varType=" + self.varType().getName() + ", coord=" + self.coordinateTypes() + "]";
    }
}
