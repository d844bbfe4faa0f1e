package java.util.logging;

class LogRecord$Patch {
    private boolean needToInferCaller;

    public native void setSourceClassName(String name);

    public native void setSourceMethodName(String name);

    /** The caller is the first frame outside logging that lies below a logger's. It needs no StackWalker. */
    private void inferCaller() {
        needToInferCaller = false;
        boolean belowLogger = false;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String owner = frame.getClassName();
            if (belowLogger && !isPartOfLogging(owner)) {
                setSourceClassName(owner);
                setSourceMethodName(frame.getMethodName());
                return;
            }
            belowLogger |= owner.equals("java.util.logging.Logger") || owner.startsWith("sun.util.logging.Platform");
        }
    }

    private static boolean isPartOfLogging(String owner) {
        return owner.startsWith("java.util.logging.")
                || owner.startsWith("sun.util.logging.")
                || owner.startsWith("jdk.internal.logger.")
                || owner.equals("java.lang.System$Logger")
                || owner.equals("java.security.AccessController");
    }
}
