package java.lang;

import java.io.IOException;
import java.util.Arrays;
import jdk.internal.cortado.Platform;
import jdk.internal.cortado.Posix;
import jdk.internal.cortado.Processes;

final class ProcessImpl$Patch {
    private static void init() {}

    /**
     * Each of {@code fds} is the descriptor for one of the child's streams, or -1 for a new pipe. It is replaced by
     * this process's end of that pipe, or by -1.
     */
    private int forkAndExec(int mechanism, byte[] helper, byte[] program, byte[] arguments, int argumentCount,
            byte[] environment, int variableCount, byte[] directory, int[] fds, boolean mergesErrors)
            throws IOException {
        int[] ours = {-1, -1, -1};
        int[] theirs = fds.clone();
        int result = 0;
        for (int i = 0; i < fds.length && result == 0; i++) {
            int[] ends = new int[2];
            if (fds[i] == -1 && (result = Posix.pipe(ends)) == 0) {
                ours[i] = ends[i == 0 ? 1 : 0];
                theirs[i] = ends[i == 0 ? 0 : 1];
            }
        }
        if (result == 0) {
            int[] streams = {theirs[0], theirs[1], mergesErrors ? 1 : theirs[2]};
            result = Processes.start(text(program), arguments, environment, text(directory), streams);
        }
        for (int i = 0; i < fds.length; i++) {
            if (ours[i] != -1) {
                Posix.close(theirs[i]);
                if (result < 0) {
                    Posix.close(ours[i]);
                }
            }
            fds[i] = result < 0 ? -1 : ours[i];
        }
        return Processes.check(result);
    }

    private static String text(byte[] terminated) {
        return terminated == null ? null : Platform.decode(Arrays.copyOf(terminated, terminated.length - 1));
    }
}
