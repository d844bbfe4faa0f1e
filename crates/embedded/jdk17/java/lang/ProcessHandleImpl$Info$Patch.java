package java.lang;

import java.util.Arrays;
import jdk.internal.cortado.FileStatus;
import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;

class ProcessHandleImpl$Info$Patch {
    String command;
    String commandLine;
    String[] arguments;
    long startTime;
    long totalTime;
    String user;

    private void info0(long pid) {
        ProcessStatus status = ProcessStatus.of(pid);
        if (status == null) {
            return;
        }
        startTime = status.startTime;
        totalTime = status.processorTime;

        String folder = "/proc/" + pid;
        byte[] out = new byte[Posix.PATH_MAX];
        FileStatus owner = new FileStatus(Posix.AT_FDCWD, Platform.encode(folder), 0);
        int length = owner.result < 0 ? -1 : Posix.accountName(false, (int) owner.values[FileStatus.USER], out);
        user = length < 0 ? null : Posix.name(out, length);
        length = Posix.readLink(Platform.encode(folder + "/exe"), out);
        command = length < 0 ? null : Posix.name(out, length);

        String line = ProcessStatus.read(folder + "/cmdline");
        if (!line.isEmpty()) {
            String[] words = line.split("\0");
            arguments = Arrays.copyOfRange(words, Math.min(1, words.length), words.length);
            commandLine = command == null ? line.replace('\0', ' ') : null;
        }
    }
}
