package jdk.internal.misc;

import jdk.internal.cortado.Support;

class ScopedMemoryAccess$Patch {
    public boolean closeScope(ScopedMemoryAccess.Scope scope) {
        throw Support.unsupported("closing a shared memory scope");
    }
}
