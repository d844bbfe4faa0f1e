package sun.nio.fs;

import static sun.nio.fs.UnixNativeDispatcher$Patch.check;

import jdk.internal.cortado.Posix;
import jdk.internal.misc.Unsafe;

final class UnixCopyFile$Patch {
    /** Stops early once the int at {@code cancelFlag}, if that is not 0, has been set. */
    static void transfer(int to, int from, long cancelFlag) throws UnixException {
        final int cancelled = 125;
        byte[] buffer = null;
        for (; ; ) {
            int count = buffer == null ? Posix.transfer(to, from, -1, 1 << 20) : copyThrough(buffer, to, from);
            if (count == 0) {
                return;
            }
            if (buffer == null && (count == -Posix.EINVAL || count == -Posix.ENOSYS)) {
                // The kernel cannot copy between these two by itself.
                buffer = new byte[16 * 1024];
            } else if (count != -Posix.EINTR) {
                check(count);
            }
            if (cancelFlag != 0 && Unsafe.getUnsafe().getIntVolatile(null, cancelFlag) != 0) {
                throw new UnixException(cancelled);
            }
        }
    }

    private static int copyThrough(byte[] buffer, int to, int from) throws UnixException {
        int count = Posix.read(from, buffer, 0, buffer.length);
        for (int written = 0; written < count; ) {
            written += check(Posix.write(to, buffer, written, count - written));
        }
        return count;
    }
}
