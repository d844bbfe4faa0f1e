package jdk.internal.access;

import jdk.internal.cortado.Support;

class SharedSecrets$Patch {
    static {
        int none = 0;
    }

    private static void ensureClassInitialized(Class<?> c) {
        Support.initialize(c);
    }

    public static JavaLangReflectAccess getJavaLangReflectAccess() {
        return java.lang.reflect.ReflectAccess$Patch.create();
    }

    public static JavaLangRefAccess getJavaLangRefAccess() {
        return new java.lang.ref.PendingReferences();
    }

    public static JavaLangInvokeAccess getJavaLangInvokeAccess() {
        throw Support.unsupported("the JDK's internal kinds of method handles");
    }
}
