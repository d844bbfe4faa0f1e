package java.lang.invoke;

import jdk.internal.cortado.Support;

/** A form is code that the JDK generates. No handle here has one, so this stops whatever internal code wants one. */
class LambdaForm$Patch {
    static {
        refuse();
    }

    private static void refuse() {
        throw Support.unsupported("the JDK's internal kinds of method handles");
    }
}
