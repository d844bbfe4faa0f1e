import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** Sizes, offsets and times that a 32-bit word cannot hold, and a flag of `open` that each processor numbers. */
public class WideValues {
    private static final long FAR = 5L << 30;
    static Object kept;

    public static void main(String[] args) throws IOException {
        // Each size in bytes wraps to almost nothing in 32 bits.
        for (int length : new int[] {1 << 29, (1 << 29) + 1, (1 << 30) - 2, 1 << 30, Integer.MAX_VALUE - 2}) {
            allocate(() -> kept = new long[length]);
            allocate(() -> kept = new Object[length]);
            allocate(() -> kept = new char[length]);
            allocate(() -> kept = java.lang.reflect.Array.newInstance(double.class, length));
        }
        Path file = Files.createTempFile("wide", null);
        Path link = Files.createSymbolicLink(Path.of(file + ".link"), file);
        try {
            farOffsets(file);
            Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2110-01-02T03:04:05Z")));
            System.out.println(Files.getLastModifiedTime(file) + " " + file.toFile().lastModified());
            try (FileChannel channel = FileChannel.open(link, LinkOption.NOFOLLOW_LINKS)) {
                System.out.println("followed the link");
            } catch (IOException refused) {
                System.out.println("did not follow the link");
            }
        } finally {
            Files.delete(link);
            Files.delete(file);
        }
    }

    private static void allocate(Runnable allocation) {
        try {
            allocation.run();
            System.out.println("allocated");
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage());
        }
    }

    /** The file is sparse. */
    private static void farOffsets(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(FAR);
            file.writeLong(0x0102030405060708L);
            System.out.println(file.getFilePointer() + " " + file.length() + " " + Files.size(path));
            FileChannel channel = file.getChannel();
            ByteBuffer[] halves = {ByteBuffer.allocateDirect(4), ByteBuffer.allocate(4)};
            System.out.println(channel.position(FAR).read(halves) + " " + halves[0].getInt(0) + " " + halves[1].getInt(0));
            // qemu-arm 7.2 keeps only 32 bits of a mapping's offset.
            channel.write(halves[0].flip(), 3L << 30);
            System.out.println(channel.map(FileChannel.MapMode.READ_ONLY, (3L << 30) + 1, 7).getInt());
            try (FileLock lock = channel.lock(FAR, 8, false)) {
                System.out.println(lock.position());
            }
            System.out.println(channel.truncate(FAR + 3).size());
        }
    }
}
