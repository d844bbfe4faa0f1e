package java.lang;

public class ThreadGroup$Patch {
    /** Stands for the private constructor of the system group. */
    private ThreadGroup$Patch() {}

    public static ThreadGroup newRoot() {
        return (ThreadGroup) (Object) new ThreadGroup$Patch();
    }
}
