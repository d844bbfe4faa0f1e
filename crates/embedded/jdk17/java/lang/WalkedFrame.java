package java.lang;

/** A frame that a StackWalker found. Its descriptor and its bytecode index are not recorded. */
final class WalkedFrame implements StackWalker.StackFrame {
    private final StackTraceElement element;
    private final boolean showsClass;

    WalkedFrame(StackTraceElement element, boolean showsClass) {
        this.element = element;
        this.showsClass = showsClass;
    }

    public String getClassName() {
        return element.getClassName();
    }

    public String getMethodName() {
        return element.getMethodName();
    }

    public Class<?> getDeclaringClass() {
        if (!showsClass) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
        return StackTraceElement$Patch.owner(element);
    }

    public int getByteCodeIndex() {
        return -1;
    }

    public String getFileName() {
        return element.getFileName();
    }

    public int getLineNumber() {
        return element.getLineNumber();
    }

    public boolean isNativeMethod() {
        return false;
    }

    public StackTraceElement toStackTraceElement() {
        return element;
    }

    public String toString() {
        return element.toString();
    }
}
