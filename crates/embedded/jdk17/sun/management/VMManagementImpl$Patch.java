package sun.management;

import jdk.internal.cortado.Inspection;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Threads;

/** Of the optional features, only the CPU time of threads is supported. */
class VMManagementImpl$Patch implements VMManagement$Patch {
    private static final String version = "4.0";
    private static final boolean currentThreadCpuTimeSupport = true;
    private static final boolean otherThreadCpuTimeSupport = true;

    // They are only remembered, since nothing is logged.
    static volatile boolean logsClasses;
    static volatile boolean logsCollections;

    static {
        int none = 0;
    }

    public boolean isThreadCpuTimeEnabled() {
        return true;
    }

    public boolean isThreadContentionMonitoringEnabled() {
        return false;
    }

    public boolean isThreadAllocatedMemoryEnabled() {
        return false;
    }

    public long getTotalClassCount() {
        return Intrinsics.image().classes.length;
    }

    public long getUnloadedClassCount() {
        return 0;
    }

    public boolean getVerboseClass() {
        return logsClasses;
    }

    public boolean getVerboseGC() {
        return logsCollections;
    }

    public String getVmId() {
        return Inspection.number("self/stat", "", 1) + "@" + Inspection.read("sys/kernel/hostname").trim();
    }

    public String[] getVmArguments0() {
        return Inspection.options();
    }

    public long getStartupTime() {
        return System.currentTimeMillis() - Inspection.uptimeMillis();
    }

    public long getUptime() {
        return Inspection.uptimeMillis();
    }

    public int getAvailableProcessors() {
        return Runtime.getRuntime().availableProcessors();
    }

    public String getCompilerName() {
        return null;
    }

    public long getTotalThreadCount() {
        return Inspection.startedThreads();
    }

    public int getLiveThreadCount() {
        return Inspection.liveThreads();
    }

    public int getPeakThreadCount() {
        return Inspection.mostThreads(false);
    }

    public int getDaemonThreadCount() {
        return Threads.daemonThreads();
    }
}
