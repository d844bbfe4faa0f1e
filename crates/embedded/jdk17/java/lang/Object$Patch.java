package java.lang;

import jdk.internal.cortado.Memory;
import jdk.internal.cortado.Support;

class Object$Patch {
    public int hashCode() {
        return Memory.identityHashCode(this);
    }

    protected Object clone() throws CloneNotSupportedException {
        if (!((Object) this instanceof Cloneable)) {
            throw new CloneNotSupportedException(getClass().getName());
        }
        return Support.withFinalizer(Memory.copy(this));
    }
}
