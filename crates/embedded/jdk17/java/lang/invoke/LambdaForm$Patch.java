package java.lang.invoke;

import jdk.internal.cortado.Support;

/** Every method handle has a form, so this stops those that are made in ways not cut earlier. */
class LambdaForm$Patch {
    static {
        refuse();
    }

    private static void refuse() {
        throw Support.unsupported("method handles");
    }
}
