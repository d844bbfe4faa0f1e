package java.lang.invoke;

import static java.lang.invoke.MethodHandleStatics.UNSAFE;

abstract class CallSite$Patch {
    /** It is not final after all. */
    MethodHandle target;

    private native void checkTargetChange(MethodHandle newTarget);

    MethodHandle makeDynamicInvoker() {
        return MethodHandleImpl.dynamicInvoker((CallSite) (Object) this);
    }

    private MethodHandle makeUninitializedCallSite(MethodType type) {
        return MethodHandleImpl.uninitializedTarget(type);
    }

    final MethodHandle getTargetVolatile() {
        return (MethodHandle) UNSAFE.getReferenceVolatile(this, UNSAFE.objectFieldOffset(CallSite.class, "target"));
    }

    final void setTargetNormal(MethodHandle newTarget) {
        setTargetVolatile(newTarget);
    }

    final void setTargetVolatile(MethodHandle newTarget) {
        checkTargetChange(newTarget);
        UNSAFE.putReferenceVolatile(this, UNSAFE.objectFieldOffset(CallSite.class, "target"), newTarget);
    }
}
