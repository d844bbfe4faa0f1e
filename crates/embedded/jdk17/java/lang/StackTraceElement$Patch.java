package java.lang;

public final class StackTraceElement$Patch {
    /** The bits of {@code format} that leave the loader's name and the module's version out of the text. */
    private static final byte SHORT_FORMAT = 3;

    private transient Class<?> declaringClassObject;
    private byte format;

    public static StackTraceElement create(Class<?> owner, String method, int line) {
        String module = Class$Patch.of(owner).moduleName;
        String file = Class$Patch.of(owner).sourceFile;
        StackTraceElement element =
                new StackTraceElement(module == null ? "app" : null, module, null, owner.getName(), method, file, line);
        StackTraceElement$Patch self = (StackTraceElement$Patch) (Object) element;
        self.declaringClassObject = owner;
        self.format = SHORT_FORMAT;
        return element;
    }

    static Class<?> owner(StackTraceElement element) {
        return ((StackTraceElement$Patch) (Object) element).declaringClassObject;
    }

    static StackTraceElement[] of(Throwable throwable, int depth) {
        return Throwable$Patch.decodeTrace(throwable);
    }
}
