package com.sun.management.internal;

import java.lang.management.OperatingSystemMXBean$Patch;
import jdk.internal.cortado.Inspection;
import sun.management.VMManagement$Patch;

/** Reports the machine's figures, and not a container's limits. */
public class OperatingSystemImpl$Patch implements OperatingSystemMXBean$Patch {
    private static final int KIB = 1024;
    // Columns of /proc/stat.
    private static final int IDLE = 3;
    private static final int WAITING_FOR_IO = 4;
    private static final int FIRST_OF_GUESTS = 8;

    // A load is that since the last question.
    private long busyTicks;
    private long allTicks;
    private long processNanos;
    private long uptimeMillis;

    static {
        int none = 0;
    }

    /** Stands for the JDK's constructor. */
    public OperatingSystemImpl$Patch(VMManagement$Patch vm) {}

    public long getCommittedVirtualMemorySize() {
        return Inspection.number("self/status", "VmSize:", KIB);
    }

    public long getTotalSwapSpaceSize() {
        return Inspection.number("meminfo", "SwapTotal:", KIB);
    }

    public long getFreeSwapSpaceSize() {
        return Inspection.number("meminfo", "SwapFree:", KIB);
    }

    public long getTotalMemorySize() {
        return Inspection.number("meminfo", "MemTotal:", KIB);
    }

    public long getFreeMemorySize() {
        return Inspection.number("meminfo", "MemFree:", KIB);
    }

    public long getProcessCpuTime() {
        return Inspection.processNanos();
    }

    public long getOpenFileDescriptorCount() {
        String[] open = new java.io.File("/proc/self/fd").list();
        // One of them was reading the list.
        return open == null ? -1 : open.length - 1;
    }

    public long getMaxFileDescriptorCount() {
        return Inspection.number("self/limits", "Max open files", 1);
    }

    public synchronized double getCpuLoad() {
        String[] columns = Inspection.words("stat", "cpu ");
        long busy = 0;
        long all = 0;
        for (int i = 0; i < Math.min(columns.length, FIRST_OF_GUESTS); i++) {
            long ticks = Long.parseLong(columns[i]);
            busy += i == IDLE || i == WAITING_FOR_IO ? 0 : ticks;
            all += ticks;
        }
        double load = columns.length == 0 ? -1 : share(busy - busyTicks, all - allTicks);
        busyTicks = busy;
        allTicks = all;
        return load;
    }

    public synchronized double getProcessCpuLoad() {
        long used = Inspection.processNanos();
        long now = Inspection.uptimeMillis();
        long available = (now - uptimeMillis) * 1_000_000 * Runtime.getRuntime().availableProcessors();
        double load = share(used - processNanos, available);
        processNanos = used;
        uptimeMillis = now;
        return load;
    }

    private static double share(long part, long whole) {
        return whole <= 0 ? 0 : Math.min(1, Math.max(0, (double) part / whole));
    }
}
