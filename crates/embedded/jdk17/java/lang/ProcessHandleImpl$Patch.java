package java.lang;

import java.io.File;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.Processes;

final class ProcessHandleImpl$Patch {
    private static final int NOT_A_CHILD = -2;

    private static long getCurrentPid0() {
        return Processes.ownId();
    }

    /** The time when it started, or -1. */
    private static long isAlive0(long pid) {
        ProcessStatus status = ProcessStatus.of(pid);
        return status == null ? -1 : status.startTime;
    }

    private static int waitForProcessExit0(long pid, boolean reaps) {
        int result = Processes.await((int) pid, reaps);
        return result == -Posix.ECHILD ? NOT_A_CHILD : Math.max(result, -1);
    }

    private static long parent0(long pid, long startTime) {
        if (pid == Processes.ownId()) {
            return Processes.parentId();
        }
        ProcessStatus status = ProcessStatus.of(pid);
        return status != null && status.startedAt(startTime) ? status.parent : -1;
    }

    /** The time tells the process from a later one with its id. */
    private static boolean destroy0(long pid, long startTime, boolean force) {
        ProcessStatus status = ProcessStatus.of(pid);
        return status != null
                && status.startedAt(startTime)
                && Processes.signal((int) pid, force ? Processes.SIGKILL : Processes.SIGTERM) == 0;
    }

    /** Lists the children of a process, or with 0 all processes. Returns how many there are, fit or not. */
    private static int getProcessPids0(long parent, long[] pids, long[] parents, long[] startTimes) {
        String[] names = new File("/proc").list();
        if (names == null) {
            throw new RuntimeException("Unable to open /proc");
        }
        int count = 0;
        for (String name : names) {
            long pid = name.charAt(0) >= '1' && name.charAt(0) <= '9' ? Long.parseLong(name) : 0;
            ProcessStatus status = pid == 0 ? null : ProcessStatus.of(pid);
            if (status == null || parent != 0 && status.parent != parent) {
                continue;
            }
            if (count < pids.length) {
                pids[count] = pid;
                if (parents != null) {
                    parents[count] = status.parent;
                }
                if (startTimes != null) {
                    startTimes[count] = status.startTime;
                }
            }
            count++;
        }
        return count;
    }
}
