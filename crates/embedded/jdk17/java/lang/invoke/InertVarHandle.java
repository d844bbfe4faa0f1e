package java.lang.invoke;

import jdk.internal.cortado.Support;

/** What a static VarHandle field holds once its uses are compiled away. */
final class InertVarHandle extends VarHandle {
    InertVarHandle() {
        super(null, false);
    }

    @Override
    public VarHandle withInvokeExactBehavior() {
        return this;
    }

    @Override
    public VarHandle withInvokeBehavior() {
        return this;
    }

    @Override
    MethodType accessModeTypeUncached(AccessType accessType) {
        throw Support.unsupported("the types of a VarHandle");
    }
}
