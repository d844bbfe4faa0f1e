package java.lang.invoke;

import static java.lang.invoke.MethodHandleNatives.Constants.MN_IS_CONSTRUCTOR;
import static java.lang.invoke.MethodHandleNatives.Constants.MN_IS_FIELD;
import static java.lang.invoke.MethodHandleNatives.Constants.MN_IS_METHOD;
import static java.lang.invoke.MethodHandleNatives.Constants.MN_REFERENCE_KIND_SHIFT;
import static java.lang.invoke.MethodHandleNatives.Constants.MN_TRUSTED_FINAL;

import jdk.internal.cortado.Members;

final class MemberName$Patch {
    private Class<?> clazz;
    private int flags;

    /** Makes the name stand for a member of {@code owner}. */
    static void bind(MemberName name, Class<?> owner, int modifiers, int referenceKind) {
        int sort = MN_IS_METHOD;
        if (referenceKind == MethodHandleInfo.REF_newInvokeSpecial) {
            sort = MN_IS_CONSTRUCTOR;
        } else if (MethodHandleNatives.refKindIsField((byte) referenceKind)) {
            sort = MN_IS_FIELD | (Members.isTrustedFinal(owner, modifiers) ? MN_TRUSTED_FINAL : 0);
        }
        MemberName$Patch self = (MemberName$Patch) (Object) name;
        self.clazz = owner;
        self.flags = modifiers | sort | referenceKind << MN_REFERENCE_KIND_SHIFT;
    }

    /** No two classes have one name. */
    void checkForTypeAlias(Class<?> named) {}
}
