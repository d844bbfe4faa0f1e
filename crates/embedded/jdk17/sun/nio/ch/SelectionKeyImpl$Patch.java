package sun.nio.ch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The handle is made in the usual way, which the compiler follows to its field. */
final class SelectionKeyImpl$Patch {
    private static final VarHandle INTERESTOPS;

    static {
        try {
            INTERESTOPS = MethodHandles.lookup().findVarHandle(SelectionKeyImpl.class, "interestOps", int.class);
        } catch (ReflectiveOperationException e) {
            throw new InternalError(e);
        }
    }
}
