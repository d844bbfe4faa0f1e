package java.lang;

import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Processes;

/** What {@code /proc/PID/stat} says of a process. */
final class ProcessStatus {
    /** Linux counts a process's times in hundredths of a second, on every target. */
    private static final long MILLISECONDS_PER_TICK = 10;
    private static final long BOOT_TIME = bootTime();

    final long parent;
    /** In milliseconds since 1970. */
    final long startTime;
    /** In nanoseconds. */
    final long processorTime;

    /** {@code fields} start with the third of proc(5)'s list. */
    private ProcessStatus(String[] fields) {
        parent = number(fields, 4);
        processorTime = (number(fields, 14) + number(fields, 15)) * MILLISECONDS_PER_TICK * 1_000_000;
        startTime = BOOT_TIME + number(fields, 22) * MILLISECONDS_PER_TICK;
    }

    private static long number(String[] fields, int position) {
        return Long.parseLong(fields[position - 3]);
    }

    /** Null if there is no such process. */
    static ProcessStatus of(long pid) {
        String text = read("/proc/" + pid + "/stat");
        // The command's name, in parentheses, may hold any character.
        int end = text.lastIndexOf(") ");
        return end < 0 ? null : new ProcessStatus(text.substring(end + 2).split(" "));
    }

    /** Whether it is the process that started then. A time of 0 is unknown. */
    boolean startedAt(long time) {
        return time == 0 || time == startTime;
    }

    /** Empty if it cannot be read. */
    static String read(String path) {
        byte[] bytes = Processes.readWhole(path);
        return bytes == null ? "" : Platform.decode(bytes);
    }

    private static long bootTime() {
        String label = "btime ";
        for (String line : read("/proc/stat").split("\n")) {
            if (line.startsWith(label)) {
                return Long.parseLong(line.substring(label.length())) * 1000;
            }
        }
        return 0;
    }
}
