package java.lang;

/** None can be installed, but loggers make one to learn who called them. */
@SuppressWarnings("removal")
class SecurityManager$Patch {
    private static final Object packageAccessLock = new Object();
    private static final Object packageDefinitionLock = new Object();
    private static final java.util.Map<String, Boolean> nonExportedPkgs = java.util.Collections.emptyMap();

    protected Class<?>[] getClassContext() {
        java.util.ArrayList<Class<?>> classes = new java.util.ArrayList<>();
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .forEach(frame -> classes.add(frame.getDeclaringClass()));
        // The first frame is this one.
        return classes.subList(1, classes.size()).toArray(new Class<?>[0]);
    }
}
