package java.lang.management;

public class MemoryUsage$Patch {
    /** Stands for the JDK's constructor. */
    public MemoryUsage$Patch(long initial, long used, long committed, long max) {}
}
