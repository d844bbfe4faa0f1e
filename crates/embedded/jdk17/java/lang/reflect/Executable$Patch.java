package java.lang.reflect;

import java.nio.ByteBuffer;
import jdk.internal.cortado.Annotations;

abstract class Executable$Patch {
    native void printModifiersIfNonzero(StringBuilder text, int mask, boolean isDefault);

    /** Without streams, as any reflective object's toString is reachable. */
    String sharedToString(int modifierMask, boolean isDefault, Class<?>[] parameters, Class<?>[] exceptions) {
        StringBuilder text = new StringBuilder();
        printModifiersIfNonzero(text, modifierMask, isDefault);
        self().specificToStringHeader(text);
        appendTypes(text.append('('), "", parameters);
        appendTypes(text.append(')'), " throws ", exceptions);
        return text.toString();
    }

    private static void appendTypes(StringBuilder text, String prefix, Class<?>[] types) {
        for (int i = 0; i < types.length; i++) {
            text.append(i == 0 ? prefix : ",").append(types[i].getTypeName());
        }
    }

    private Executable self() {
        return (Executable) (Object) this;
    }

    private byte[] attribute(int kind) {
        int slot = self() instanceof Method method
                ? Method$Patch.slotOf(method)
                : Constructor$Patch.slotOf((Constructor<?>) self());
        return Annotations.of(self().getDeclaringClass()).attribute(slot, kind);
    }

    /** JVMS 4.7.24. */
    private Parameter[] getParameters0() {
        byte[] attribute = attribute(Annotations.PARAMETER_NAMES);
        if (attribute == null) {
            return null;
        }
        Annotations constants = Annotations.of(self().getDeclaringClass());
        ByteBuffer rows = ByteBuffer.wrap(attribute);
        Parameter[] parameters = new Parameter[Byte.toUnsignedInt(rows.get())];
        for (int i = 0; i < parameters.length; i++) {
            int name = rows.getChar();
            parameters[i] = new Parameter(name == 0 ? null : constants.getUTF8At(name), rows.getChar(), self(), i);
        }
        return parameters;
    }

    byte[] getTypeAnnotationBytes0() {
        return attribute(Annotations.OF_TYPES);
    }
}
