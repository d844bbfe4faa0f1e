import static java.nio.file.StandardOpenOption.*;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.Callable;

/** FileChannel, with heap, direct and mapped buffers. */
public class FileChannels {
    static void show(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    static String text(FileChannel channel) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        channel.transferTo(0, 100, Channels.newChannel(out));
        return out.toString().replace('\0', '.');
    }

    static void transfers(FileChannel channel, FileChannel other) throws IOException {
        show("gather", () -> channel.write(new ByteBuffer[] {bytes("hello "), bytes("channel")}));
        show("write at", () -> channel.write(bytes("far"), 16) + " " + channel.position() + " " + channel.size());
        ByteBuffer direct = ByteBuffer.allocateDirect(8).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer heap = ByteBuffer.allocate(4);
        show("scatter", () -> channel.position(1).read(new ByteBuffer[] {heap, direct}));
        show("buffers", () -> new String(heap.array()) + " " + Long.toHexString(direct.getLong(0)));
        show("at the end", () -> channel.read(heap.clear(), 19) + " " + channel.read(heap, 17));
        show("to a file", () -> channel.transferTo(6, 7, other) + " " + other.position());
        show("from a file", () -> other.transferFrom(channel.position(0), 7, 5) + " " + text(other));
        show("truncate", () -> channel.position(15).truncate(5).position() + " " + text(channel));
        channel.force(true);
        channel.force(false);
    }

    static void mappings(FileChannel channel) throws IOException {
        MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 3, 10_000);
        shared.put(0, "MAP".getBytes()).putInt(9001, 0x01020304);
        shared.force();
        show("mapped", () -> channel.size() + " " + text(channel).substring(0, 8) + " " + shared.load().isLoaded());
        MappedByteBuffer own = channel.map(FileChannel.MapMode.PRIVATE, 9004, 4);
        show("private", () -> own.put(0, (byte) 9).getInt(0) + " " + shared.getInt(9001));
        show("read only", () -> channel.map(FileChannel.MapMode.READ_ONLY, 0, 1).put((byte) 1));
        int[] swapped = new int[2];
        shared.slice(9001, 8).asIntBuffer().get(swapped);
        System.out.println(swapped[0] + " " + swapped[1]);
    }

    static void locks(FileChannel channel, Path path) throws IOException {
        try (FileChannel second = FileChannel.open(path, READ); FileLock lock = channel.lock(0, 10, false)) {
            show("overlapping", () -> second.tryLock(5, 10, true));
            show("apart", () -> second.tryLock(10, 10, true));
            show("held", lock::isValid);
        }
        show("whole", channel::tryLock);
    }

    public static void main(String[] args) throws Exception {
        Path path = Files.createTempFile("channels", null);
        Path otherPath = Files.createTempFile("channels", null);
        try (FileChannel channel = FileChannel.open(path, READ, WRITE);
                FileChannel other = FileChannel.open(otherPath, READ, WRITE, DELETE_ON_CLOSE)) {
            transfers(channel, other);
            mappings(channel);
            locks(channel, path);
            try (AsynchronousFileChannel later = AsynchronousFileChannel.open(path)) {
                show("asynchronous", () -> later.read(ByteBuffer.allocate(6), 10_000).get());
            }
            Thread.currentThread().interrupt();
            show("interrupted", channel::size);
            System.out.println(Thread.interrupted() + " " + channel.isOpen());
        } finally {
            Files.delete(path);
        }
        System.out.println(Files.exists(otherPath));
    }
}
