package java.lang.reflect;

import jdk.internal.cortado.Support;

abstract class Executable$Patch {
    native void printModifiersIfNonzero(StringBuilder text, int mask, boolean isDefault);

    /** Without streams, as any reflective object's toString is reachable. */
    String sharedToString(int modifierMask, boolean isDefault, Class<?>[] parameters, Class<?>[] exceptions) {
        StringBuilder text = new StringBuilder();
        printModifiersIfNonzero(text, modifierMask, isDefault);
        ((Executable) (Object) this).specificToStringHeader(text);
        appendTypes(text.append('('), "", parameters);
        appendTypes(text.append(')'), " throws ", exceptions);
        return text.toString();
    }

    private static void appendTypes(StringBuilder text, String prefix, Class<?>[] types) {
        for (int i = 0; i < types.length; i++) {
            text.append(i == 0 ? prefix : ",").append(types[i].getTypeName());
        }
    }

    /** Names of parameters are not kept, as when javac is not given -parameters. */
    private Parameter[] getParameters0() {
        return null;
    }

    byte[] getTypeAnnotationBytes0() {
        throw Support.unsupported("reading the annotations of types");
    }
}
